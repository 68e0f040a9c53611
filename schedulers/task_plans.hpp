// Cuts the teams' shares into tasks beforehand.
#pragma once

#include "schedulers/draft.hpp"

namespace asterism::detail {

bool is_for_cpus_alone(const Draft& draft, const Borders& borders);

void make_tasks(Draft& draft, const Borders& borders);

} // namespace asterism::detail
