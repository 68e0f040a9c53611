// CMake gives a file one language, so nvcc gets the peers under this name.
#include "loops.cpp"
