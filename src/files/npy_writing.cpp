// Saves NumPy's .npy files. Each rank writes its own rows into one draft, which the first rank makes and finishes.
#include "src/files/npy_header.hpp"
#include "src/files/replacing.hpp"

#include <asterism/cluster.hpp>
#include <asterism/detail/stretches.hpp>

#include <fcntl.h>
#include <unistd.h>

namespace asterism::detail {
namespace {

constexpr const char* step = "save_npy()";

void write_bytes(std::ostream& file, const void* bytes, std::size_t count) {
  file.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(count));
}

// These two give the number of the error, or 0.
int write_at(int file, std::size_t offset, std::span<const std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written = pwrite(file, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
    if (written >= 0) done += static_cast<std::size_t>(written);
    else if (errno != EINTR) return errno;
  }
  return 0;
}

// For a pipe, or a disk that only the first rank has.
int write_through_first_rank(std::optional<Replacement>& file, const Selection& elements, std::size_t element_bytes) {
  const std::size_t at_once = (std::size_t{64} << 20) / element_bytes;
  const std::size_t size = elements.shape().size();
  int error = 0;
  for (std::size_t first = 0; first < size; first += at_once) {
    const Selection some = elements.sliced(first, std::min(at_once, size - first));
    const std::shared_ptr<void> view = open_on_rank(some, 0);
    if (!file || error != 0) continue;
    write_bytes(file->stream(), static_cast<const std::byte*>(view.get()) + some.first() * element_bytes,
                some.shape().size() * element_bytes);
    if (!file->stream()) error = errno;
  }
  return error;
}

} // namespace

void write_npy(const std::filesystem::path& path, NumberType type, const Shape& shape, const Selection& elements) {
  const std::string header = npy_header_of(type, shape);
  const Stretches stretches(step, elements);
  stretches.bring(elements);
  std::shared_ptr<const std::byte> own = stretches.open(elements);
  const std::size_t own_bytes = stretches.count() * type.bytes;
  if (!is_collective())
    return replace_file(step, path, Writing::ThroughADraft,
                        [&](std::ostream& file) { write_bytes(file << header, own.get(), own_bytes); });

  // No rank may still be reading the earlier one.
  values_of_ranks(step, 0);
  std::optional<Replacement> file;
  if (cluster::rank() == 0) file.emplace(path, Writing::ThroughADraft).stream() << header << std::flush;
  throw_if_any_failed(step, path, file && !file->stream() ? file->finish() : 0);
  const std::filesystem::path draft = values_of_ranks(step, file ? file->draft().native() : std::string()).front();
  // Without O_DSYNC, NFS may round a write out to whole pages, and so overwrite a neighbour's rows.
  const int own_file = open(draft.c_str(), O_WRONLY | O_DSYNC | O_CLOEXEC);
  const bool all_see_the_draft = sum_of_ranks(step, own_file < 0 ? 1 : 0).all == 0;
  int error = all_see_the_draft
                  ? write_at(own_file, header.size() + stretches.first() * type.bytes, {own.get(), own_bytes})
                  : 0;
  if (own_file >= 0) close(own_file);
  if (!all_see_the_draft) {
    own.reset();
    error = write_through_first_rank(file, elements, type.bytes);
  }
  throw_if_any_failed(step, path, error);
  throw_if_any_failed(step, path, file ? file->finish() : 0);
}

} // namespace asterism::detail
