#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <tuple>

#define XXH_INLINE_ALL
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

#include <hindsight/common/support/archive.h>
#include <hindsight/common/support/error.h>
#include <hindsight/common/support/file.h>

// A safetensors file is the length of its header in 8 little-endian bytes, a JSON header that
// gives each tensor's type, shape and offsets, and then the tensors' bytes without gaps.
namespace hindsight {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

using Json = nlohmann::json;
using Bytes = std::span<const std::byte>;

constexpr const char* kMetadata = "__metadata__";
constexpr std::uint64_t kMaxHeaderBytes = 16 << 20;
constexpr int kMaxHeaderDepth = 4;

// XXH3 of the header, less its checksum, and of the data.
std::string checksum(Json header, std::span<const Bytes> data) {
  header[kMetadata].erase("checksum");
  const std::string text = header.dump();
  XXH3_state_t state;
  XXH3_INITSTATE(&state);
  XXH3_64bits_reset(&state);
  XXH3_64bits_update(&state, text.data(), text.size());
  for (const Bytes piece : data) XXH3_64bits_update(&state, piece.data(), piece.size());
  return fmt::format("{:016x}", XXH3_64bits_digest(&state));
}

}  // namespace

struct Archive::Contents {
  struct Entry {
    std::string type;
    std::vector<std::size_t> shape;
    Bytes bytes;
  };

  std::map<std::string, Entry> tensors;
  std::map<std::string, std::string> metadata;
  std::deque<std::vector<std::byte>> copies;  // when saving
  boost::interprocess::mapped_region file;    // when loading
  std::filesystem::path path;

  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format("cannot load {}: {}", path.string(), cause));
  }

  const Entry& tensor(const std::string& name) const {
    const auto found = tensors.find(name);
    if (found == tensors.end()) refuse("it has no " + name);
    return found->second;
  }

  Bytes map() {
    namespace ipc = boost::interprocess;
    if (!std::filesystem::is_regular_file(path)) refuse("there is no such file");
    if (std::filesystem::file_size(path) < sizeof(std::uint64_t)) refuse("it is cut short");
    file = ipc::mapped_region(ipc::file_mapping(path.c_str(), ipc::read_only), ipc::read_only);
    return {static_cast<const std::byte*>(file.get_address()), file.get_size()};
  }

  void read(std::string_view kind) {
    Bytes rest = map();
    std::uint64_t length = 0;
    std::memcpy(&length, rest.data(), sizeof length);
    rest = rest.subspan(sizeof length);
    if (length > kMaxHeaderBytes) refuse("it is damaged, or not a safetensors file");
    if (length > rest.size()) refuse("it is cut short");
    const std::string_view text(reinterpret_cast<const char*>(rest.data()), length);
    // A first pass only bounds the depth: keeping objects under a callback takes quadratic time.
    std::ignore = Json::parse(text, [this](int depth, Json::parse_event_t, Json&) {
      if (depth > kMaxHeaderDepth) refuse("its header is damaged");
      return false;
    });
    const Json header = Json::parse(text);
    const Bytes data = rest.subspan(length);

    if (header.contains(kMetadata)) header.at(kMetadata).get_to(metadata);
    check_format(kind);
    for (const auto& item : header.items()) {
      if (item.key() == kMetadata) continue;
      const auto [begin, end] = item.value().at("data_offsets").get<std::array<std::size_t, 2>>();
      if (begin > end || end > data.size()) refuse("it is cut short or damaged");
      tensors[item.key()] = {item.value().at("dtype"), item.value().at("shape"),
                             data.subspan(begin, end - begin)};
    }
    if (metadata["checksum"] != checksum(header, std::span(&data, 1))) {
      refuse("it is damaged: its checksum does not match");
    }
  }

  void check_format(std::string_view kind) {
    if (metadata["format"] != "hindsight" || metadata["format_version"].empty()) {
      refuse("it is damaged, or not a file of Hindsight's");
    }
    if (metadata["format_version"] != std::to_string(kFormatVersion)) {
      refuse(fmt::format("its format version {} is newer than this build's {}; upgrade Hindsight",
                         metadata["format_version"], kFormatVersion));
    }
    if (metadata["kind"] != kind) {
      refuse(fmt::format("it is a {}, not a {}", metadata["kind"], kind));
    }
  }
};

Archive::Archive(std::shared_ptr<Contents> contents, std::string prefix)
    : contents_(std::move(contents)), prefix_(std::move(prefix)) {}

Archive Archive::create(std::string_view kind) {
  auto contents = std::make_shared<Contents>();
  contents->metadata = {{"format", "hindsight"},
                        {"format_version", std::to_string(kFormatVersion)},
                        {"kind", std::string(kind)}};
  return {std::move(contents), ""};
}

Archive Archive::open(const std::filesystem::path& path, std::string_view kind) {
  auto contents = std::make_shared<Contents>();
  contents->path = path;
  try {
    contents->read(kind);
  } catch (const Json::exception&) {
    contents->refuse("its header is damaged");
  } catch (const boost::interprocess::interprocess_exception& error) {
    contents->refuse(error.what());
  }
  return {std::move(contents), ""};
}

void Archive::write(const std::filesystem::path& path) const {
  Json header = {{kMetadata, contents_->metadata}};
  std::vector<Bytes> pieces(2);  // the header's length, the header, then the tensors
  std::size_t offset = 0;
  // Widest types first, so that every tensor is aligned for readers that map the file.
  for (const std::string_view bits : {"64", "32", "16", "8"}) {
    for (const auto& [name, tensor] : contents_->tensors) {
      if (tensor.type.substr(1) != bits) continue;
      header[name] = {{"dtype", tensor.type},
                      {"shape", tensor.shape},
                      {"data_offsets", {offset, offset + tensor.bytes.size()}}};
      offset += tensor.bytes.size();
      pieces.push_back(tensor.bytes);
    }
  }
  header[kMetadata]["checksum"] = checksum(header, pieces);

  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const std::uint64_t length = text.size();
  pieces[0] = std::as_bytes(std::span(&length, 1));
  pieces[1] = std::as_bytes(std::span(text));
  write_atomically(path, pieces);
}

bool Archive::loading() const { return !contents_->path.empty(); }

Archive Archive::group(std::string_view name) const {
  return {contents_, fmt::format("{}{}.", prefix_, name)};
}

Archive Archive::group(std::string_view name, int index) const {
  return {contents_, fmt::format("{}{}.{}.", prefix_, name, index)};
}

bool Archive::contains(std::string_view name) const {
  const std::string key = prefix_ + std::string(name);
  return contents_->tensors.contains(key) || contents_->metadata.contains(key);
}

void Archive::refuse(std::string_view cause) const { contents_->refuse(cause); }

void Archive::text(std::string_view name, std::string& value) const {
  const std::string key = prefix_ + std::string(name);
  if (!loading()) {
    contents_->metadata[key] = value;
    return;
  }
  if (!contents_->metadata.contains(key)) refuse("it has no " + key);
  value = contents_->metadata[key];
}

std::size_t Archive::stored_bytes(std::string_view name) const {
  return contents_->tensor(prefix_ + std::string(name)).bytes.size();
}

void Archive::transfer(std::string_view name, Tensor tensor, bool copy) const {
  const std::string key = prefix_ + std::string(name);
  if (!loading()) {
    Bytes bytes = tensor.bytes;
    if (copy) bytes = contents_->copies.emplace_back(bytes.begin(), bytes.end());
    contents_->tensors[key] = {std::move(tensor.type), std::move(tensor.shape), bytes};
    return;
  }
  const Contents::Entry& stored = contents_->tensor(key);
  if (stored.type != tensor.type || stored.shape != tensor.shape ||
      stored.bytes.size() != tensor.bytes.size()) {
    refuse(fmt::format("its {} is {}[{}]; expected {}[{}]", key, stored.type,
                       fmt::join(stored.shape, ", "), tensor.type, fmt::join(tensor.shape, ", ")));
  }
  std::copy(stored.bytes.begin(), stored.bytes.end(), tensor.bytes.begin());
}

}  // namespace hindsight
