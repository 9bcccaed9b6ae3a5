# The device's names, allocators and macros, for the items that follow values through a function.
flow:
  may_throw+: ["NPU_CHECK_ERROR*", "HCCL_CHECK_ERROR", "NPU_CHECK_SUPPORTED_OR_ERROR"]
  devices:
    accelerators+: [npu, kNPU, NPU, NativeDeviceType]
  resources:
    allocating_into+: [aclrtMalloc, aclrtMallocHost, "AclrtMallocAlign*"]
    creating_into+: ["aclrtCreateStream*", "aclrtCreateEvent*", "AclrtCreateStream*",
                     "AclrtCreateEvent*"]
    handle_types+: [aclrtStream, aclrtEvent]
