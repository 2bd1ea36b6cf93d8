#include "analysis/host/model/namesakes.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl_layout {
namespace {

constexpr std::size_t mostTellingMembers = 12;

std::vector<llvm::StringRef> tellingMembersOf(const HostStruct& host) {
  std::vector<llvm::StringRef> names;
  for (const WrittenMember& member : llvm::ArrayRef(host.members).take_front(mostTellingMembers))
    names.emplace_back(member.name);
  return names;
}

/// More than one only where they are equally like the members.
std::vector<const HostStruct*> likeliestStructs(llvm::StringRef name,
                                                llvm::ArrayRef<llvm::StringRef> members,
                                                const HostFile& file) {
  std::vector<const HostStruct*> likeliest;
  double best = 0;
  for (const HostStruct& host : file.structs) {
    if (!llvm::StringRef("::" + host.qualifiedName).ends_with("::" + name.str()))
      continue;
    const std::vector<llvm::StringRef> own = tellingMembersOf(host);
    const auto shared =
        llvm::count_if(own, [&](llvm::StringRef one) { return llvm::is_contained(members, one); });
    if (shared == 0)
      continue;
    const double likeness =
        static_cast<double>(shared) / static_cast<double>(own.size() + members.size());
    if (likeness > best)
      likeliest.clear();
    if (likeness >= best)
      likeliest.push_back(&host);
    best = std::max(best, likeness);
  }
  return likeliest;
}

} // namespace

std::string lastingSpellingOf(const HostStruct& host, const HostFile& file) {
  const std::vector<llvm::StringRef> members = tellingMembersOf(host);
  if (members.empty() || (host.function.empty() && host.spelling == host.qualifiedName))
    return host.spelling;
  const std::vector<const HostStruct*> alike = likeliestStructs(host.qualifiedName, members, file);
  const auto earlier = llvm::find(alike, &host) - alike.begin();
  return host.qualifiedName + '{' + llvm::join(members, ",") + '}' +
         (earlier == 0 ? "" : format("#{0}", earlier + 1));
}

const HostStruct* structWithMembers(std::string_view written, const HostFile& file) {
  const auto [name, rest] = llvm::StringRef(written).split('{');
  const auto [list, ending] = rest.split('}');
  llvm::SmallVector<llvm::StringRef> members;
  llvm::SplitString(list, members, ", ");
  std::size_t number = 1;
  if (!ending.empty() && ending.drop_front().getAsInteger(10, number))
    return nullptr;
  const std::vector<const HostStruct*> alike = likeliestStructs(name.trim(), members, file);
  return number - 1 < alike.size() ? alike[number - 1] : nullptr;
}

} // namespace hlsl_layout
