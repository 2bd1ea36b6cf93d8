#pragma once

#include "analysis/host/cpp/calls/trace.h"
#include "analysis/host/model/host_facts.h"

#include <functional>

namespace hlsl_layout::calls {

/// Something of one of the table's types, to be read by the roles of its fields.
struct Reading {
  Value value;
  const ApiRow* api = nullptr;
  /// Of the field that it was found in.
  llvm::StringRef name;
  Site site;
  /// The program sets it, as far as is seen.
  bool isSet = false;

  static Reading of(const Value& value) { return {value, value ? value->api : nullptr}; }
  /// The one that is set, if several fields have the role.
  Reading operator[](llvm::StringRef role) const;
  std::vector<Reading> all(llvm::StringRef role) const;
};

/// Looks up what some traces keep in members and globals, whatever the order in which they run.
class Stores {
public:
  /// Null for a place that is no struct of the index.
  using StructFinder = std::function<const HostStruct*(const SourceRange& keyword)>;

  Stores(llvm::ArrayRef<const Trace*> traces, StructFinder structAt);

  /// All that it may be. Null is among them where that is not known; null pointers are not.
  /// `passed`, unless null, gets a name for each member or global on the way.
  std::vector<Value> alternativesOf(const Value& value, std::set<std::string>* passed = nullptr);
  /// Null unless there is just one.
  Value soleOf(const Value& value);
  bool has(const std::string& key) const { return stores_.contains(key); }
  /// All that is kept in a member or a global, or in any part of it.
  std::vector<Value> within(const Value& stored) const;
  /// Unset if they are not known. Without a count, all that the list has.
  std::optional<std::vector<Reading>> elementsOf(const Reading& list, const Reading& count);

  HostNumber numberOf(const Reading& reading) { return numberOf(reading.value, reading.name, 0); }
  /// The API's enumerators in it, in capitals and without `_` and `::`. Unset if they are not
  /// known.
  std::optional<std::string> flagsOf(const Reading& reading);
  /// None where a member holds now one file's and now another's.
  std::vector<HostShader> shadersOf(const Value& value, Stages stages, std::size_t depth = 0);
  const HostStruct* structOf(const TypeKey& type) const;

  /// The members and globals that were asked for, or that `want` was told of.
  const std::set<std::string>& wanted() const { return wanted_; }
  void want(const std::string& key) { wanted_.insert(key); }

private:
  struct Expansion {
    std::vector<Value> found;
    std::set<std::string> passed;
    /// Several assignments bring them, as to a member that each subclass or object sets for itself.
    bool isMixed = false;
  };

  void expand(const Value& value, std::size_t depth, Expansion& expansion);
  const Expansion& expansionOf(const Value& stored);
  HostNumber numberOf(const Value& value, llvm::StringRef field, std::size_t depth);

  std::map<std::string, std::vector<const Store*>> stores_;
  std::map<std::string, Expansion> expansions_;
  StructFinder structAt_;
  std::set<std::string> wanted_;
};

/// It hangs on a parameter, so it is the callers that make it a fact.
bool hangsOnParameter(const Value& value);

} // namespace hlsl_layout::calls
