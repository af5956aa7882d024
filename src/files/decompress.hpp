#pragma once

#include <memory>
#include <string>

#include "files/byte_source.hpp"

namespace ktour::reading {

/// A source of the decompressed bytes if `bytes` begins as zstd or gzip does; else null. Throws Error for other kinds
/// of packing. The source throws Error if the data is damaged or cut short.
std::unique_ptr<ByteSource> open_decompressor(ByteSource& bytes, const std::string& name);

}  // namespace ktour::reading
