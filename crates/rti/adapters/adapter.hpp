// What all three adapters share: their books, and the C interface with its guard against exceptions.
#pragma once

#include <deque>
#include <exception>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "theatrum_hla.h"

namespace theatrum {

using Names = std::vector<std::string>;

struct Failure {
  int32_t status;
  std::string text;
};

struct Callback {
  uint32_t kind;
  uint32_t class_number;
  uint64_t object;
  std::string text;
  std::vector<std::pair<uint32_t, std::string>> values;
};

struct Values {
  const TheatrumHlaValue *first;
  size_t count;
  const TheatrumHlaValue *begin() const { return first; }
  const TheatrumHlaValue *end() const { return first + count; }
};

// Runs a look-up in the FOM, and blames `name` if it throws `NotFound`.
template <class NotFound, class LookUp> auto in_fom(const std::string &name, LookUp look_up) {
  try {
    return look_up();
  } catch (const NotFound &) {
    throw Failure{THEATRUM_HLA_NOT_IN_FOM, name};
  }
}

// The RTI's handles for the object classes, or the interaction classes, that Theatrum has numbered.
template <class ClassHandle, class MemberHandle> struct Classes {
  struct Class {
    ClassHandle handle;
    std::vector<MemberHandle> members;

    // Members that were not declared are left out.
    void add(Callback &callback, const MemberHandle &member, const void *bytes, size_t size) const {
      for (uint32_t place = 0; place < members.size(); ++place)
        if (members[place] == member)
          callback.values.emplace_back(
              place, size ? std::string(static_cast<const char *>(bytes), size) : std::string());
    }
  };

  std::map<uint32_t, Class> by_number;
  std::map<ClassHandle, uint32_t> numbers;

  template <class NotFound, class FindClass, class FindMember>
  const Class &declare(uint32_t number, const std::string &name, const Names &members,
                       FindClass find_class, FindMember find_member) {
    Class found{in_fom<NotFound>(name, find_class), {}};
    for (const auto &member : members)
      found.members.push_back(
          in_fom<NotFound>(name + "." + member, [&] { return find_member(found.handle, member); }));
    numbers[found.handle] = number;
    return by_number[number] = found;
  }
};

// The objects that we have registered or discovered.
template <class Handle> struct Objects {
  struct Object {
    Handle handle;
    uint32_t class_number;
  };

  std::map<uint64_t, Object> by_number;
  std::map<Handle, uint64_t> numbers;
  uint64_t last = 0;

  uint64_t add(const Handle &handle, uint32_t class_number) {
    by_number[++last] = Object{handle, class_number};
    return numbers[handle] = last;
  }

  Handle remove(uint64_t number) {
    Handle handle = by_number.at(number).handle;
    numbers.erase(handle);
    by_number.erase(number);
    return handle;
  }
};

// The books of one federate, and the callbacks that wait for Theatrum to ask for them.
template <class Object, class ObjectClass, class Attribute, class InteractionClass, class Parameter>
struct Books {
  Classes<ObjectClass, Attribute> object_classes;
  Classes<InteractionClass, Parameter> interaction_classes;
  Objects<Object> objects;
  std::deque<Callback> callbacks;

  // Nothing may be thrown at the RTI. A callback about what is not in the books is dropped.
  template <class Make> void note(Make make) noexcept {
    try {
      callbacks.push_back(make());
    } catch (...) {
    }
  }

  void note_discovery(const Object &object, const ObjectClass &of, const std::string &name) noexcept {
    note([&] {
      uint32_t number = object_classes.numbers.at(of);
      return Callback{THEATRUM_HLA_DISCOVER, number, objects.add(object, number), name, {}};
    });
  }

  void note_removal(const Object &object) noexcept {
    note([&] {
      uint64_t number = objects.numbers.at(object);
      objects.remove(number);
      return Callback{THEATRUM_HLA_REMOVE, 0, number, "", {}};
    });
  }

  // `fill` is given the callback and its class, to add the text and the values.
  template <class Fill> void note_attributes(uint32_t kind, const Object &object, Fill fill) noexcept {
    note([&] {
      Callback callback{kind, 0, objects.numbers.at(object), "", {}};
      fill(callback, class_of(callback.object));
      return callback;
    });
  }

  template <class Fill> void note_interaction(const InteractionClass &of, Fill fill) noexcept {
    note([&] {
      Callback callback{THEATRUM_HLA_RECEIVE, interaction_classes.numbers.at(of), 0, "", {}};
      fill(callback, interaction_classes.by_number.at(callback.class_number));
      return callback;
    });
  }

  const Object &handle_of(uint64_t object) const { return objects.by_number.at(object).handle; }

  const typename Classes<ObjectClass, Attribute>::Class &class_of(uint64_t object) const {
    return object_classes.by_number.at(objects.by_number.at(object).class_number);
  }
};

// The last federate to leave destroys a federation, and may do so between our creating and joining.
template <class Exists, class Missing, class Create, class Join>
void create_and_join(Create create, Join join) {
  for (int tries_left = 4;; --tries_left) {
    try {
      create();
    } catch (const Exists &) {
    }
    try {
      return join();
    } catch (const Missing &) {
      if (tries_left == 0) throw;
    }
  }
}

// The C interface over a `Federate`, whose `explain` turns its RTI's exceptions into failures.
template <class Federate> class Interface {
  struct State {
    Federate federate;
    std::string text;
    Callback callback;
    std::vector<TheatrumHlaValue> values;
  };

  static State &state_of(TheatrumHlaFederate *federate) {
    return *reinterpret_cast<State *>(federate);
  }

  static Failure explain() {
    try {
      return Federate::explain();
    } catch (const Failure &failure) {
      return failure;
    } catch (const std::exception &error) {
      return {THEATRUM_HLA_REFUSED, error.what()};
    }
  }

  template <class Work> static int32_t guard(TheatrumHlaFederate *federate, Work work) noexcept {
    State &state = state_of(federate);
    try {
      try {
        work(state);
        return THEATRUM_HLA_OK;
      } catch (...) {
        Failure failure = explain();
        state.text = failure.text;
        return failure.status;
      }
    } catch (...) {
      state.text.clear();
      return THEATRUM_HLA_REFUSED;
    }
  }

  static TheatrumHlaFederate *open() noexcept {
    try {
      return reinterpret_cast<TheatrumHlaFederate *>(new State());
    } catch (...) {
      return nullptr;
    }
  }

  static void close(TheatrumHlaFederate *federate) noexcept {
    guard(federate, [](State &state) { state.federate.close(); });
    delete &state_of(federate);
  }

  static const char *error(TheatrumHlaFederate *federate) noexcept {
    return state_of(federate).text.c_str();
  }

  static int32_t join(TheatrumHlaFederate *federate, const char *address, const char *federation,
                      const char *name, const char *const *files, size_t count) noexcept {
    return guard(federate, [&](State &state) {
      state.federate.join(address, federation, name, Names(files, files + count));
    });
  }

  static int32_t resign(TheatrumHlaFederate *federate) noexcept {
    return guard(federate, [](State &state) { state.federate.resign(); });
  }

  static int32_t declare(TheatrumHlaFederate *federate, uint32_t number, uint32_t is_interaction,
                         const char *name, const char *const *members, size_t count) noexcept {
    return guard(federate, [&](State &state) {
      Names names(members, members + count);
      if (is_interaction) state.federate.declare_interactions(number, name, names);
      else state.federate.declare_objects(number, name, names);
    });
  }

  static int32_t register_object(TheatrumHlaFederate *federate, uint32_t number, uint64_t *object,
                                 const char **name) noexcept {
    return guard(federate, [&](State &state) {
      *object = state.federate.register_object(number, state.text);
      *name = state.text.c_str();
    });
  }

  static int32_t update(TheatrumHlaFederate *federate, uint64_t object,
                        const TheatrumHlaValue *values, size_t count, const char *tag) noexcept {
    return guard(federate, [&](State &state) { state.federate.update(object, {values, count}, tag); });
  }

  static int32_t delete_object(TheatrumHlaFederate *federate, uint64_t object) noexcept {
    return guard(federate, [&](State &state) { state.federate.delete_object(object); });
  }

  static int32_t request(TheatrumHlaFederate *federate, uint64_t object) noexcept {
    return guard(federate, [&](State &state) { state.federate.request(object); });
  }

  static int32_t send(TheatrumHlaFederate *federate, uint32_t number, const TheatrumHlaValue *values,
                      size_t count, const char *tag) noexcept {
    return guard(federate, [&](State &state) { state.federate.send(number, {values, count}, tag); });
  }

  static int32_t next(TheatrumHlaFederate *federate, TheatrumHlaCallback *out) noexcept {
    return guard(federate, [&](State &state) {
      *out = TheatrumHlaCallback{THEATRUM_HLA_NOTHING, 0, 0, "", nullptr, 0};
      auto &waiting = state.federate.books.callbacks;
      if (waiting.empty()) state.federate.evoke();
      if (waiting.empty()) return;
      const Callback &callback = state.callback = std::move(waiting.front());
      waiting.pop_front();
      state.values.clear();
      for (const auto &value : callback.values) {
        auto bytes = reinterpret_cast<const uint8_t *>(value.second.data());
        state.values.push_back({value.first, bytes, value.second.size()});
      }
      *out = {callback.kind,         callback.class_number, callback.object,
              callback.text.c_str(), state.values.data(),   state.values.size()};
    });
  }

public:
  static const TheatrumHlaAdapter *table(uint32_t api) noexcept {
    static const TheatrumHlaAdapter adapter = {
        THEATRUM_HLA_VERSION, api,    open,          close,   error, join, resign, declare,
        register_object,      update, delete_object, request, send,  next};
    return &adapter;
  }
};

// Seconds for which one evocation may go on delivering callbacks.
constexpr double LONGEST_EVOCATION = 0.002;

} // namespace theatrum
