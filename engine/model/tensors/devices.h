// Which device an expression names, and where a call puts its result.
#pragma once

#include "engine/model/flow/spread.h"

typedef enum {
    PLACE_UNKNOWN,
    PLACE_HOST,
    PLACE_DEVICE,
} Place;

// Where `x.cpu()`, `x.to(d)` or `torch.as_tensor(x, device=d)` sends its operand. `on_host` holds
// the values that are known to be there, so that `x.device` can be told.
Place transfer_destination(const Spread *on_host, const Node *call);

// Whether an expression such as `"cpu"` or `x.device` names the host.
bool names_host(const Spread *on_host, const Node *expression);

// Whether a value is on the host: it is in `on_host`, or was allocated there.
bool value_is_on_host(const Spread *on_host, const Node *value);
