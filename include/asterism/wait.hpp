#pragma once

namespace asterism {

// Waits for every call submitted so far, or in a farm job by that job. Then it throws the oldest exception of theirs
// that no caller has seen. Under mpirun it also waits for the other ranks.
void wait();

} // namespace asterism
