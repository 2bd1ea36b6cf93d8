#include "analysis/project/variant.h"

#include "analysis/model/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <array>
#include <set>

namespace hlsl_layout {
namespace {

using Choice = std::optional<std::string>;

/// Each variant holds a value for each macro in which any two differ.
constexpr std::size_t mostChoices = 5'000'000;

std::string profileName(const Profile& profile) {
  const std::string stage =
      profile.stage == Stage::Library ? "lib" : std::string{spelling(profile.stage).front(), 's'};
  return format("{0}_{1}_{2}", stage, profile.major, profile.minor);
}

Choice flag(bool isGiven) {
  return isGiven ? Choice("") : std::nullopt;
}

/// What can tell jobs apart besides their defines. No macro's name starts with a dash.
struct Trait {
  std::string_view key;
  Choice (*of)(const Job&);
};

constexpr auto leadingTraits = std::to_array<Trait>({
    {"-target", [](const Job& job) { return job.target.empty() ? Choice() : job.target; }},
    {"-E",
     [](const Job& job) {
       const auto& profile = job.options.profile;
       return profile && profile->stage != Stage::Library
                  ? Choice(job.options.entryPoint.value_or("main"))
                  : job.options.entryPoint;
     }},
});

/// These go with a target or an entry point as a rule, so they are named only where needed.
constexpr auto spareTraits = std::to_array<Trait>({
    {"-spirv", [](const Job& job) { return flag(job.options.spirv); }},
    {"-T",
     [](const Job& job) {
       return job.options.profile ? Choice(profileName(*job.options.profile)) : std::nullopt;
     }},
    {"-enable-16bit-types",
     [](const Job& job) { return flag(job.options.halfStorage == HalfStorage::Native); }},
    {"-Zpr",
     [](const Job& job) { return flag(job.options.defaultOrientation == Orientation::RowMajor); }},
    {"-fvk-use-dx-layout",
     [](const Job& job) { return flag(job.options.vulkanLayout == VulkanLayout::Dx); }},
    {"-fvk-use-gl-layout",
     [](const Job& job) { return flag(job.options.vulkanLayout == VulkanLayout::Gl); }},
    {"-fvk-use-scalar-layout",
     [](const Job& job) { return flag(job.options.vulkanLayout == VulkanLayout::Scalar); }},
    {"-HV", [](const Job& job) { return Choice(std::to_string(job.options.languageVersion)); }},
    {"-flegacy-macro-expansion",
     [](const Job& job) { return flag(job.options.legacyMacroExpansion); }},
    {"-spirv-version",
     [](const Job& job) { return Choice("1." + std::to_string(job.options.spirvMinorVersion)); }},
    {"-I", [](const Job& job) { return Choice(llvm::join(job.options.includeFolders, ";")); }},
});

/// Sorts jobs into classes that agree on every key given so far.
class Partition {
public:
  explicit Partition(std::span<const Job> jobs) : jobs_(jobs), classes_(jobs.size()) {}

  /// Whether the key split a class.
  bool refine(const std::string& key) {
    llvm::StringMap<std::size_t> numbers;
    for (auto [job, number] : llvm::zip(jobs_, classes_))
      number =
          numbers.try_emplace(std::to_string(number) + ' ' + choiceOf(job, key), numbers.size())
              .first->second;
    return std::exchange(count_, numbers.size()) != numbers.size();
  }
  std::size_t classOf(std::size_t job) const { return classes_[job]; }
  bool isComplete() const { return count_ == jobs_.size(); }

private:
  std::span<const Job> jobs_;
  std::vector<std::size_t> classes_;
  std::size_t count_ = 1;
};

std::vector<std::string> macrosOf(std::span<const Job> jobs) {
  std::set<std::string> names;
  for (const Job& job : jobs)
    for (const auto& [name, value] : job.options.defines)
      names.insert(name);
  return {names.begin(), names.end()};
}

/// Only one of D3D and Vulkan has the key, or they have no value of it in common.
bool marksApi(std::span<const Job> jobs, const std::string& key) {
  std::set<std::string> d3d;
  std::set<std::string> vulkan;
  for (const Job& job : jobs)
    (job.options.spirv ? vulkan : d3d).insert(choiceOf(job, key));
  const std::set unset{std::string(unsetValue)};
  return d3d == unset || vulkan == unset ||
         llvm::none_of(d3d, [&](const std::string& value) { return vulkan.contains(value); });
}

/// The target's name says all that this key would.
bool followsTarget(std::span<const Job> jobs, const std::string& key) {
  std::map<std::string, std::string> values;
  return key != "-target" && llvm::all_of(jobs, [&](const Job& job) {
           const std::string value = choiceOf(job, key);
           return values.try_emplace(job.target, value).first->second == value;
         });
}

/// Partners agree on the entry point, and on each other key that is not one API's mark.
void pairTargets(std::vector<Job>& jobs, std::vector<std::string> keys) {
  if (llvm::all_of(jobs,
                   [&](const Job& job) { return job.options.spirv == jobs[0].options.spirv; }))
    return;
  keys.insert(keys.end(), {"-enable-16bit-types", "-Zpr"});
  std::erase_if(keys, [&](const std::string& key) { return key != "-E" && marksApi(jobs, key); });
  Partition partners(jobs);
  for (const std::string& key : keys)
    partners.refine(key);
  std::map<std::pair<std::size_t, bool>, const Job*> firsts;
  for (const auto [index, job] : llvm::enumerate(jobs))
    firsts.try_emplace({partners.classOf(index), job.options.spirv}, &job);
  for (auto [index, job] : llvm::enumerate(jobs))
    if (const auto other = firsts.find({partners.classOf(index), !job.options.spirv});
        other != firsts.end())
      job.otherTarget = other->second->options;
}

} // namespace

std::string describeChoice(std::string_view key, std::string_view value) {
  const std::string name(key == "-target" ? key.substr(1) : key);
  if (!key.starts_with('-'))
    return value == unsetValue ? name + " unset" : name + '=' + std::string(value);
  if (value == unsetValue)
    return "no " + name;
  return value.empty() ? name : name + ' ' + std::string(value);
}

std::string describe(const Variant& variant) {
  constexpr std::ptrdiff_t mostUnset = 3;
  const bool namesUnset = llvm::count(llvm::make_second_range(variant), unsetValue) <= mostUnset;
  std::vector<std::string> parts;
  for (const auto& [key, value] : variant)
    if (namesUnset || value != unsetValue)
      parts.push_back(describeChoice(key, value));
  return parts.empty() && !namesUnset ? "all unset" : llvm::join(parts, ", ");
}

std::string choiceOf(const Job& job, const std::string& key) {
  if (key.starts_with('-'))
    for (const Trait& trait : llvm::concat<const Trait>(leadingTraits, spareTraits))
      if (trait.key == key)
        return trait.of(job).value_or(std::string(unsetValue));
  const auto define = job.options.defines.find(key);
  return define == job.options.defines.end() ? std::string(unsetValue) : define->second;
}

void relateVariants(std::vector<Job>& jobs) {
  if (jobs.size() < 2)
    return;
  std::vector<std::string> keys = macrosOf(jobs);
  for (const Trait& trait : llvm::reverse(leadingTraits))
    keys.emplace(keys.begin(), trait.key);
  std::erase_if(keys, [&](const std::string& key) {
    const std::string first = choiceOf(jobs.front(), key);
    return llvm::all_of(jobs, [&](const Job& job) { return choiceOf(job, key) == first; });
  });
  if (keys.size() * jobs.size() > mostChoices)
    throw InputError(
        format("'{0}' has {1:N} variants that differ in {2:N} macros, which multiplies to more "
               "than the limit of {3:N}",
               jobs.front().file, jobs.size(), keys.size(), mostChoices));
  Partition same(jobs);
  for (const std::string& key : keys)
    same.refine(key);
  for (const Trait& trait : spareTraits)
    if (!same.isComplete() && same.refine(std::string(trait.key)))
      keys.emplace_back(trait.key);

  // Classes are numbered in the order of their first jobs.
  std::size_t kept = 0;
  for (std::size_t index = 0; index < jobs.size(); ++index)
    if (same.classOf(index) == kept)
      std::swap(jobs[kept++], jobs[index]);
  jobs.resize(kept);

  pairTargets(jobs, keys);
  std::erase_if(keys, [&](const std::string& key) { return followsTarget(jobs, key); });
  for (Job& job : jobs) {
    job.variant.reserve(keys.size());
    for (const std::string& key : keys)
      job.variant.emplace_back(key, choiceOf(job, key));
  }
}

} // namespace hlsl_layout
