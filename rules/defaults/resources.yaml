# What acquires, releases and takes over memory and handles in C++. A name matches with or without
# its qualifiers, and may use the wildcards * and ?.
flow:
  resources:
    # Functions that return memory, and those that put it into their first argument.
    allocating: [malloc, calloc, aligned_alloc, memalign, strdup, _mm_malloc, _aligned_malloc,
                 malloc_device, malloc_host, malloc_shared, "operator new*", alloc_cpu, "raw_alloc*"]
    allocating_methods: ["raw_alloc*"]
    allocating_into: [posix_memalign, "cudaMalloc*", cudaHostAlloc, "hipMalloc*"]
    # Functions that put a stream, event or descriptor into their first argument.
    creating_into: ["cudaStreamCreate*", "cudaEventCreate*", "hipStreamCreate*", "hipEventCreate*",
                    "dnnl_*_create*"]
    handle_types: ["*Stream_t", "*Event_t", "dnnl_*_t", uintptr_t, intptr_t]

    releasing: ["*free*", "*Free*", "*destroy*", "*Destroy*", "*delete*", "*Delete*", "*release*",
                "*Release*", "*dealloc*", "*Dealloc*", realloc, "*FREE*", "*DESTROY*", "*DELETE*", "DEL_*",
                "*RELEASE*"]
    # Objects that delete themselves when they have run.
    self_deleting_types: ["*Closure", "*Done"]
    # Methods by which an object ends its own life, or lives on by itself.
    self_releasing: ["*elease*", "*estroy*", "*nref", "*ecref", "DecRef", detach]
    # Functions and constructors that take over a pointer, and names that do so only as methods.
    adopting: ["*_ptr", "*Ptr", reclaim, "make_*", "*Guard", "*Holder", "*Wrapper", "*Allocation",
               "*apsule*", "*egister*", "*dopt*", "*nqueue*", "*allback*", "*HostFunc*", "Create*",
               "create*", "wrap*", "Wrap*", "ALIGN*", align, pthread_create, pthread_setspecific,
               thread, putenv, "*FromExternal", PyLong_FromVoidPtr, for_blob]
    adopting_methods: [reset, "add*", "Add*", "set*", "Set*", "push*", "Push*", "put*", "Put*",
                       "Insert*", "Append*", "*ttach*", exchange, "compare_exchange*"]
    # Those that do so only if they are also given a deleter; and what a deleter is called.
    adopting_with_deleter: [from_blob]
    deleters: ["*eleter*", "*free*", "*Free*", "*estroy*", "*elete*", "*elease*"]
    # Functions that only use a pointer or handle, whatever the lists above say.
    borrowing: ["mem*", "*Memcpy*", "*Memset*", "*Record", "*Synchronize",
                "*WaitEvent", "*printf", "TORCH_*"]
    # Error codes that mean success, and their types.
    successes: ["*Success", "*SUCCESS", "*success", "*_NONE", "*OK", "*Ok"]
    status_types: ["*rror*", "*tatus*", "*esult*"]
