#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace voxstage {

/// How many more bytes this process may use: the least of what the machine, its control groups and its
/// address-space limit leave.
std::uint64_t available_memory();

/// The most memory that this process has had resident.
std::uint64_t peak_memory();

/// Throws an Error, "`what` needs 12.0 GB of memory, but ...", unless `bytes` are available. The count is a
/// double so that products of a file's claims cannot overflow.
void require_memory(double bytes, std::string_view what);

/// Returns to the system the whole pages among those bytes, whose content is lost.
void discard_pages(void* bytes, std::size_t count);

/// Frees plain data so that it stops counting as resident. The heap alone would keep it for reuse, and moving
/// many pieces into one array would then peak at twice their size.
template <class T, class Allocator>
void give_back(std::vector<T, Allocator>& items) {
    discard_pages(items.data(), items.capacity() * sizeof(T));
    items = std::vector<T, Allocator>();
}

/// Returns to the system the heap's free pages, such as those that several freed pieces shared. It walks the
/// whole heap, so it is for rare use.
void trim_heap();

/// Such as "512 B" or "1.5 GB".
std::string format_bytes(double bytes);

}  // namespace voxstage
