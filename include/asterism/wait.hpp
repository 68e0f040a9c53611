#pragma once

namespace asterism {

// Waits for every call submitted so far, then throws the oldest exception of theirs that no caller has seen.
void wait();

} // namespace asterism
