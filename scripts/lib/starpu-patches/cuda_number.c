
/* Appended to StarPU's OpenCL driver: the number that CUDA has for an OpenCL device, or -2 if it has none. */
int _starpu_opencl_cuda_number(int devid) {
  const cl_uint nvidia = 0x10de;
  int number = -1;
  cl_uint vendor = 0;
  if (devid < 0 || devid >= (int)nb_devices) return -2;
  for (int device = 0; device <= devid; ++device) {
    vendor = 0;
    clGetDeviceInfo(devices[device], CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    number += vendor == nvidia;
  }
  return vendor == nvidia ? number : -2;
}
