#include "analysis/pairing/clues.h"

#include "analysis/model/text.h"

#include <llvm/Support/Path.h>

namespace hlsl_layout {
namespace {

/// How many calls away the one that sets a shader may stand from the one that binds its data.
constexpr std::ptrdiff_t callsApart = 4;
constexpr std::size_t mostUsesWeighed = 32;
/// With so many, `Feature::Namesakes` counts in full.
constexpr double manyNamesakes = 5;

Clue stronger(Clue first, Clue second) {
  return std::move(second.score() > first.score() ? second : first);
}

Clue clueOfNames(llvm::StringRef shaderName, llvm::StringRef hostName) {
  shaderName = shaderName.substr(shaderName.rfind(':') + 1);
  const NameWords topic = topicOfType(shaderName);
  const NameWords hostTopic = topicOfType(hostName);
  if (!hostName.empty() && keyOf(wordsOf(shaderName)) == keyOf(wordsOf(hostName)))
    return {topic.empty() ? Feature::SameStockName : Feature::SameName, "the same name"};
  if (!topic.empty() && keyOf(topic) == keyOf(hostTopic))
    return {Feature::SameTopic, "the same name but for a prefix or suffix"};
  const double share = similarity(topic, hostTopic);
  return {Feature::SimilarName, share >= 0.5 ? "a similar name" : "", share};
}

/// The call itself or one near it takes the shader, or something that is named for it.
bool isBesideShader(const HostUse& use, const PartnerQuery& query) {
  const std::string stem = keyOf(wordsOf(stemOf(query.files.back())));
  const auto namesShader = [&](const HostArgument& argument) {
    return &argument != use.argument &&
           llvm::StringRef(keyOf(wordsOf(argument.where.text()))).contains(stem);
  };
  const std::vector<HostCall>& calls = use.file->calls;
  const std::ptrdiff_t at = use.call - calls.data();
  return stem.size() > 4 &&
         std::any_of(calls.begin() + std::max<std::ptrdiff_t>(0, at - callsApart),
                     calls.begin() + std::min(std::ssize(calls), at + callsApart + 1),
                     [&](const HostCall& call) {
                       const llvm::StringRef callee = call.callee;
                       return call.function == use.call->function &&
                              (&call == use.call || callee.contains_insensitive("pipeline") ||
                               callee.contains_insensitive("shader")) &&
                              llvm::any_of(call.arguments, namesShader);
                     });
}

/// "vs" or "ps", if the name speaks of just one of the two stages.
std::string_view stageNamedBy(std::string_view name) {
  const NameWords words = wordsOf(name);
  const auto speaksOf = [&](const char* brief, const char* full) {
    return llvm::is_contained(words, brief) ||
           (llvm::is_contained(words, full) && llvm::is_contained(words, "shader"));
  };
  const bool isVertex = speaksOf("vs", "vertex");
  return isVertex == speaksOf("ps", "pixel") ? "" : isVertex ? "vs" : "ps";
}

Clue uploadAt(const std::string& name, const SourceRange& where) {
  return {Feature::Uploaded, format("its use in {0} ({1})", name, shortLocation(where))};
}

} // namespace

Clue nameClueOf(const PartnerQuery& query, const HostStruct& host) {
  Clue best;
  for (const std::string& name : query.names) {
    Clue clue = clueOfNames(name, host.name);
    for (const std::string& variable : host.variables)
      if (host.name.empty())
        clue = stronger(clue, clueOfNames(name, variable));
    // A variable is named more loosely than a type.
    clue.strength *= &name == &query.names.front() ? 1 : 0.6;
    best = stronger(best, clue);
  }
  const NameWords topic = topicOfType(host.name);
  for (const std::string& file : query.files)
    if (const double share = similarity(topic, topicOfFile(file)); share >= 0.5)
      best = stronger(best, {Feature::NameLikeFile, "a name like the shader's", share});
  if (best.score() == 0 && !topic.empty() && !topicOfType(query.names.front()).empty())
    return {Feature::OtherName};
  return best;
}

Clue tieClueOf(const PartnerQuery& query, Tie tie, const HostFile& file) {
  const auto named = [&] {
    return format("the shader's {0} in the code of '{1}'", query.isLiteral ? "text" : "name",
                  llvm::sys::path::stem(file.path()));
  };
  switch (tie) {
  case Tie::Foreign: return {};
  case Tie::OnlyTaker: return {Feature::OnlyTaker};
  case Tie::None: return {Feature::SameProject};
  case Tie::SimilarFileName: return {Feature::SimilarFileName, "similar file names"};
  case Tie::Included: return {Feature::Included, "an include in the code around the shader"};
  case Tie::NamesManyShaders: return {Feature::NamesManyShaders, named()};
  case Tie::SameProgram: return {Feature::SameProgram, "a common folder"};
  case Tie::SameFileName: return {Feature::SameFileName, "the name of the file or folder"};
  case Tie::NamesShader: break;
  }
  return {Feature::NamesShader, named()};
}

void addScopeClues(const PartnerQuery& query, const HostStruct& host, std::vector<Clue>& clues) {
  const NameWords topic = topicOfFile(query.files.back());
  const NameWords function = wordsOf(host.function.substr(host.function.rfind(':') + 1));
  if (!topic.empty() && llvm::all_of(topic, [&](const std::string& word) {
        return llvm::is_contained(function, word);
      }))
    clues.push_back({Feature::FunctionLikeFile, "a function named for the shader"});
  std::string_view stage = stageNamedBy(query.names.front());
  if (stage.empty())
    stage = stageNamedBy(llvm::sys::path::filename(query.files.front()));
  if (const std::string_view own = stageNamedBy(host.name);
      !stage.empty() && !own.empty() && own != stage)
    clues.push_back({Feature::OtherStage});
}

void addNeighbourClue(const PartnerQuery& query, const HostEntry& entry, std::vector<Clue>& clues) {
  const HostStruct& host = *entry.host;
  Clue best;
  for (const HostEntry& partner : query.otherPartners)
    if (partner.file == entry.file && partner.host != &host)
      best = stronger(best, {!host.function.empty() && host.function == partner.host->function
                                 ? Feature::BesidePartner
                                 : Feature::InPartnersFile,
                             format("its place beside '{0}'", partner.host->qualifiedName)});
  if (best.score() > 0)
    clues.push_back(std::move(best));
}

void addMemberClues(const Likeness& likeness, std::vector<Clue>& clues) {
  clues.push_back({Feature::MembersAlike,
                   likeness.namesakes == 0 ? "the members' types"
                   : likeness.count == 1
                       ? "the member's name"
                       : format("{0} of {1} members' names", likeness.namesakes, likeness.count),
                   likeness.overall});
  clues.push_back({Feature::Namesakes, "",
                   std::min(1.0, static_cast<double>(likeness.namesakes) / manyNamesakes)});
  if (likeness.isReordered)
    clues.push_back({Feature::Reordered});
}

void addUploadClues(const PartnerQuery& query, const HostEntry& entry, const Catalog& catalog,
                    std::vector<Clue>& clues) {
  const HostStruct& host = *entry.host;
  const StructFacts& facts = catalog.factsOf(entry);
  std::vector<Clue> best;
  bool isPushed = llvm::StringRef(host.name).contains_insensitive("push");
  for (const HostUse& use : llvm::ArrayRef(facts.bindings).take_front(mostUsesWeighed)) {
    const HostCall& call = *use.call;
    isPushed |= llvm::StringRef(call.callee).contains_insensitive("pushconstant");
    std::vector own{uploadAt(call.callee, call.where)};
    if (query.slot &&
        llvm::is_contained(llvm::map_range(call.arguments, std::mem_fn(&HostArgument::value)),
                           query.slot))
      own.push_back({Feature::SameSlot});
    if (isBesideShader(use, query))
      own.push_back({Feature::BesideShader});
    if (scoreOf(own) > scoreOf(best) || &use == facts.bindings.data())
      best = std::move(own);
  }
  llvm::append_range(clues, best);
  // Vulkan's push constants and its buffers are filled in different ways.
  const llvm::StringRef name = host.qualifiedName;
  if (query.kind == BufferKind::PushConstant && !isPushed &&
      (name.contains_insensitive("uniform") || name.contains_insensitive("ubo")))
    clues.push_back({Feature::UniformAsPushed});
  else if (isPushed)
    clues.push_back(
        {query.kind == BufferKind::PushConstant ? Feature::Pushed : Feature::PushedToBuffer});
}

} // namespace hlsl_layout
