# Which runs `scripts/test` leaves out, and which may not run side by side. A run that is not named here is in every set.
get_property(runs DIRECTORY PROPERTY TESTS)

# set_on_runs(PROPERTY VALUE PATTERN...): on the runs whose whole name matches a pattern.
function(set_on_runs property value)
  list(JOIN ARGN "|" pattern)
  list(FILTER runs INCLUDE REGEX "^(${pattern})$")
  set_property(TEST ${runs} PROPERTY ${property} ${value})
endfunction()

# These build much that no other run needs, or repeat the suite in another setting. CI runs them.
set_on_runs(LABELS slow
  .*benchmark.* package.deb files.numpy-and-vtk headers calibrate .*[.]calibrated examples.OpenCL embedded.* translator.wrapper
  simulated.sample fusion.background fusion.gpu-kernels opencl.gpu-kernels.sample cpu.one-worker ranks-[13].cpu ranks-2.cpu.opencl ranks-2.cpu.stress
  ranks-3.cpu.random-shares ranks-2.tcp ranks.killed.tcp)
# A policy can change only a part of the suite, and PoCL takes seconds for each kernel that is shaped for a GPU.
# The last four build the library, or run the suite on ranks, once more.
list(JOIN policies "|" any_policy)
set_on_runs(LABELS full "cpu.(opencl|cuda).(${any_policy})" opencl.gpu-kernels translator.gpu-kernels
  package.fetched ranks-3.unequal ranks-3.cpu.opencl.random-shares ranks-2.tcp.delayed)
# These take minutes to build their kernels.
set_on_runs(LABELS full "simulated.(cuda|cpu.cuda|ranks-2|translator)")

# Building the OpenCL programs takes longest. One run starts on that at once, and the others wait to find them built.
set_on_runs(DEPENDS opencl
  cpu.opencl "cpu.opencl.(${any_policy}).*" cpu.opencl.calibrated ranks-2.cpu.opencl opencl.two-devices)
set_on_runs(COST 1000 opencl opencl.gpu-kernels.*)

# These time kernels, or use up the GPU's memory.
set_on_runs(RUN_SERIAL ON command calibrate hybrid-benchmark-results cuda.shortages)
set_on_runs(RESOURCE_LOCK gigabytes .*[.]large)
