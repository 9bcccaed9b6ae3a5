# Four of the checklist's items (D6, D7, D8, E2) as rules for ast-grep, to time it side by side.
id: D6-by-value
language: cpp
severity: warning
message: large type passed by value
rule:
  any: [{kind: parameter_declaration}, {kind: optional_parameter_declaration}]
  all:
    - has: {field: type, regex: '^((at::|c10::|torch::)?(Tensor|TensorBase|TensorList)|std::string|std::vector<.*>|(c10|std)::optional<(at::)?Tensor>)$'}
    - has: {field: declarator, kind: identifier, pattern: $N}
  not:
    inside: {kind: function_definition, stopBy: end, has: {stopBy: end, pattern: {context: 'void f(){std::move($N);}', selector: call_expression}}}
---
id: D7-ref-capture-device
language: cpp
severity: error
message: device lambda captures by reference
rule:
  kind: lambda_expression
  has: {field: captures, regex: '[\[,]\s*&'}
  inside: {kind: argument_list, inside: {kind: call_expression, has: {field: function, regex: '(parallel_for|run_task_kernel|single_task)$'}}}
---
id: D7-ref-capture-macro
language: cpp
severity: error
message: SIPU_LAMBDA captures by reference
rule:
  kind: argument_list
  regex: '^\([^{]*\[&[^\]]*\]\s*SIPU_LAMBDA'
---
id: D7-value-capture-host
language: cpp
severity: warning
message: host lambda captures by value
rule:
  kind: lambda_expression
  has: {field: captures, regex: '^\[='}
  inside: {kind: argument_list, inside: {kind: call_expression, has: {field: function, regex: '^AT_DISPATCH'}}}
---
id: D8-return-move
language: cpp
severity: error
message: return std::move(local)
rule: {pattern: 'return std::move($X);'}
constraints: {X: {kind: identifier}}
---
id: D8-move-const
language: cpp
severity: error
message: move from const parameter
rule:
  pattern: {context: 'void f(){std::move($X);}', selector: call_expression}
  inside: {kind: function_definition, stopBy: end, has: {field: declarator, has: {stopBy: end, kind: parameter_declaration, regex: '^const\b', has: {stopBy: end, kind: identifier, pattern: $X}}}}
---
id: D8-use-after-move
language: cpp
severity: error
message: use after move
rule:
  pattern: {context: 'void f(){std::move($X);}', selector: call_expression}
  inside:
    stopBy: {kind: compound_statement}
    any: [{kind: declaration}, {kind: expression_statement}]
    precedes: {stopBy: end, has: {stopBy: end, kind: identifier, pattern: $X}}
---
id: E2-cpp-print
language: cpp
severity: warning
message: debug print
rule:
  any:
    - {kind: call_expression, has: {field: function, regex: '^(std::)?printf$'}}
    - {kind: qualified_identifier, regex: '^std::(cout|cerr)$'}
---
id: E2-cpp-commented
language: cpp
severity: warning
message: commented-out code
rule: {kind: comment, regex: '^//.*[;{]\s*$'}
---
id: E2-py-print
language: python
severity: warning
message: debug print
rule: {any: [{pattern: 'print($$$)'}, {pattern: 'breakpoint()'}, {pattern: 'pdb.set_trace()'}]}
---
id: E2-py-commented
language: python
severity: warning
message: commented-out code
rule: {kind: comment, regex: '^#\s*([\w.]+\s*=\s*\S|[\w.]+\(.*\)\s*$|(import|return) )'}
---
id: E2-py-path
language: python
severity: warning
message: hard-coded path
rule: {kind: string_content, regex: '^/(home|Users|tmp)/'}
