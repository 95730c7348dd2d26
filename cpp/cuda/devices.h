#pragma once

namespace ielm {

// Of the GPUs that this process may use; 0 where there is no driver.
int gpu_count();

}  // namespace ielm
