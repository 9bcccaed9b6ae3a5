# Which C++ code runs on a device, and what library calls do with the lambdas they are given. A name
# matches with or without its qualifiers, and may use the wildcards * and ?.
device:
  # Words that mark a function or lambda as device code.
  markers: [__device__, __global__, GPU_LAMBDA, "*DEVICE", "*DEVICE_INLINE", "*DEVICE_LAMBDA",
            "*_HD_*", KOKKOS_LAMBDA, "KOKKOS_*FUNCTION"]
  # Functions that run their lambda on the device. A `<<<>>>` launch always does.
  launchers: ["gpu_kernel*", "opmath_*gpu_kernel*", hipLaunchKernelGGL]
  # In these namespaces an unqualified name means their own host function, whatever is in use.
  host_namespaces: [at, "at::native", "at::native::CPU_CAPABILITY"]
  # Methods that launch, when called on a queue or given a lambda that takes a work item.
  queue_methods: [parallel_for, parallel_for_work_group, single_task]
  queues: [sycl::handler, sycl::queue]
  work_items: [nd_item, h_item, sycl::item, sycl::id, sycl::group, sycl::sub_group]

lambdas:
  # Calls whose result holds the lambda.
  wrappers: [std::move, std::forward, std::bind, std::thread, std::jthread, make_shared, make_unique,
             make_intrusive, make_pair, make_tuple, make_optional, std::async, from_blob]
  # Calls that run it after they have returned.
  deferring_calls: [addCallback, add_callback, then, host_task, at::launch, intraop_launch]
  # The same, unless the object is a local, which finishes its work before it dies.
  queuing_methods: [enqueue, Enqueue, post, Post, schedule, Schedule, add_task, addTask, AddTask,
                    submit_task, defer, "set*allback*", "Set*allback*", "register*allback*",
                    "register*hook*"]
  # Methods that queue only a lambda with no parameters: SYCL's command groups run in place.
  task_methods: [submit, Submit]
  detaching_methods: [detach]
  # Calls that wait for queued work, and methods that make a holder let go of its lambda.
  waiting_calls: ["wait*", "Wait*", "join*", "Join*", "*ynchronize*", sync, Sync, drain, flush, get]
  dropping_methods: [clear, reset, erase, pop, pop_back, pop_front]
  # Functions that give the address of their argument, or a reference to it.
  address_functions: [std::addressof, std::ref, std::cref]
  # Containers whose elements lie in host memory and die with them.
  host_containers: [std::vector, std::string, SmallVector]
