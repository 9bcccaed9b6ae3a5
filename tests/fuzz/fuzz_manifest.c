// JSON as a kernel manifest, compared with another; and as the approvals for a new GPU kernel.
#include <assert.h>

#include "engine/forge/consent.h"
#include "engine/model/kernels/manifest.h"
#include "tests/fuzz/support.h"

static void compare_manifests(Arena *arena, const Rules *rules, Str text)
{
    Error error = {arena};
    Manifest given = {0};
    Manifest other = {0};
    if (!manifest_read(&given, arena, rules, S("given.json"), text, &error))
        return;
    manifest_read(&other, arena, rules, S("other.json"),
                  fuzz_file("testdata/fuzz/manifest/two-kernels.json"), &error);
    manifest_gpu_additions(arena, rules, &other, &given);
    manifest_gpu_additions(arena, rules, &given, &other);
    ManifestKernelVec kernels = manifest_kernels(arena, &given);
    FOR_EACH(kernel, kernels) {
        FOR_EACH(key, (*kernel)->keys)
            manifest_key_text(arena, key);
    }
}

static void review_with_approvals(Arena *arena, Str text)
{
    Error error = {arena};
    Approvals approvals = {0};
    ApprovalsFile file = {S("approvals.json"), text, S("d0483ea0000000000000000000000000000000ff")};
    if (!consent_from_file(&approvals, arena, &file, &error))
        return;
    RulesRequest request = {
        .config_path = S(".prcheck.yaml"),
        .config_text = S("{extends: paddle, kernels: {approvers: [keeper]},"
                         " waivers: {approvers: [keeper]}}"),
    };
    const Rules *rules = rules_load(arena, &request, &error);
    assert(rules);
    Str fixture = fuzz_file("testdata/checks/gpu_kernel_approval/new-kernel-support-and-dtype.txt");
    fuzz_review_fixture(arena, fixture, S("README.md"), rules, &approvals);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_new();
    Str text = {(const char *)data, size};
    compare_manifests(arena, fuzz_profile(S("paddle")), text);
    review_with_approvals(arena, text);
    arena_free(arena);
    return 0;
}
