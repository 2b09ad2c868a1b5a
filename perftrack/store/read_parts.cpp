#include "perftrack/store/read_parts.hpp"

#include <fmt/format.h>

#include <cstring>

#include "perftrack/model/key_text.hpp"
#include "perftrack/text/scan.hpp"

namespace perftrack::store {
namespace {

std::string ProcessText(const Header& header) {
  std::string command = model::AsField(
      {header.command, std::min<std::size_t>(header.command_size, sizeof header.command)});
  if (command.ends_with('\0')) command.pop_back();
  std::replace(command.begin(), command.end(), '\0', ' ');
  return fmt::format("{} [{} {}]\t{}", command, header.rank != 0 ? "rank" : "pid",
                     header.rank != 0 ? header.rank - 1 : header.pid,
                     model::AsField({header.host, strnlen(header.host, sizeof header.host)}));
}

}  // namespace

PartNames::PartNames(const View& view, model::TextPool& text) : view_(view), text_(text) {
  for (const Split split : {Split::kProcess, Split::kThread, Split::kScope, Split::kStack}) {
    if ((view.header().splits >> static_cast<unsigned>(split) & 1) != 0)
      splits_ = splits_.With({split});
  }
  if (splits_.Has(Split::kProcess)) process_ = text.Share(ProcessText(view.header()));
  if (!splits_.Has(Split::kThread)) return;
  view.ForEachFirst([&](const Item& first) {
    owners_[&first] = first.type == Type::kThread || first.type == Type::kOwner ? first.id : 0;
  });
}

bool PartNames::Read(const Item& item) {
  if (item.type == Type::kBinary) binaries_[item.id] = NameOf(view_.As<Fact>(item));
  if (item.type == Type::kStack) stacks_[item.id] = &view_.As<Stack>(item);
  if (item.type == Type::kThreadName) {
    const ThreadName& named = view_.As<ThreadName>(item);
    const std::uint64_t words[] = {Load(named.bytes[0]), Load(named.bytes[1])};
    const auto* name = reinterpret_cast<const char*>(words);
    threads_[item.id] = text_.Copy(
        fmt::format("{} #{}", model::AsField({name, strnlen(name, sizeof words)}), item.id));
  }
  return item.type >= Type::kBinary && item.type <= Type::kOwner;
}

std::string_view PartNames::StackText(std::uint32_t id) {
  if (id == Stack::kInterrupted) return "(interrupted perftrack)";
  const auto stack = stacks_.find(id);
  if (stack == stacks_.end()) return model::kOtherKey;
  std::string lines;
  const std::span<const std::uint64_t> frames = FramesOf(*stack->second);
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    const auto binary = binaries_.find(*frame >> Stack::kBinaryShift);
    if (binary == binaries_.end()) {
      model::AppendFrame(lines,
                         {*frame == Stack::kDeeper ? model::kMoreCallers : "(unknown code)"});
      continue;
    }
    const std::string_view path = binary->second.key;
    const std::uint64_t offset = *frame - (binary->first << Stack::kBinaryShift);
    model::AppendFrame(lines, {fmt::format("{}+{:#x}", text::BaseName(path), offset), "",
                               binary->second.category, path});
  }
  return lines.empty() ? "(unknown code)" : text_.Share(lines);
}

const Context* PartNames::ContextOf(std::uint64_t context, const Record* scope) {
  const auto [known, added] = contexts_.try_emplace(context);
  if (!added) return known->second;
  Context parts{.process = process_};
  if (splits_.Has(Split::kThread)) parts.thread = model::kOtherKey;
  if (splits_.Has(Split::kScope)) {
    parts.scope = static_cast<std::uint32_t>(context) == kNoScope ? model::kNoScope
                  : scope == nullptr                              ? model::kOtherKey
                                     : text_.Share(model::ScopePart(scope->category, scope->key));
  }
  if (splits_.Has(Split::kStack)) parts.stack = StackText(context >> 32);
  return known->second = text_.Share(&parts);
}

std::uint32_t PartNames::ThreadOf(const Item& item) const {
  const auto after = owners_.upper_bound(&item);
  return after != owners_.begin() ? std::prev(after)->second : 0;
}

const Context* PartNames::InThread(const Context& context, std::uint32_t thread) {
  Context parts = context;
  if (const auto name = threads_.find(thread); name != threads_.end()) parts.thread = name->second;
  return text_.Share(&parts);
}

}  // namespace perftrack::store
