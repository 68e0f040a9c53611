// All of Asterism.
#pragma once

#include <asterism/arguments.hpp>
#include <asterism/device.hpp>
#include <asterism/error.hpp>
#include <asterism/map.hpp>
#include <asterism/map_overlap.hpp>
#include <asterism/map_reduce.hpp>
#include <asterism/matrix.hpp>
#include <asterism/operators.hpp>
#include <asterism/portable.hpp>
#include <asterism/reduce.hpp>
#include <asterism/report.hpp>
#include <asterism/scan.hpp>
#include <asterism/tensor.hpp>
#include <asterism/vector.hpp>
#include <asterism/wait.hpp>
