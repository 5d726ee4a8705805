#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace chase {

/// A min-heap of ids below a fixed bound, each in it at most once, by the `<` of their keys. It
/// allocates only when made.
template <class Key>
class BinaryHeap {
 public:
  struct Entry {
    Key key;
    std::uint32_t id;
  };

  explicit BinaryHeap(std::size_t id_count) : entries_(id_count + 2), place_(id_count, kAbsent) {}

  bool empty() const { return size_ == 0; }
  bool contains(std::uint32_t id) const { return place_[id] != kAbsent; }

  /// An entry with the least key. The heap must not be empty.
  const Entry& top() const { return entries_[1]; }

  /// In no particular order.
  std::span<const Entry> entries() const { return {entries_.data() + 1, size_}; }

  /// Takes time for the ids that are in, not for the bound.
  void clear() {
    for (; size_ > 0; --size_) place_[entries_[size_].id] = kAbsent;
  }

  /// Adds an id, or lowers the key of one that is already in. It must not raise it.
  void push_or_lower(std::uint32_t id, Key key) {
    sift_up(contains(id) ? place_[id] : ++size_, {key, id});
  }

  /// Adds an id, or moves it to its new key, higher or lower.
  void push_or_update(std::uint32_t id, Key key) {
    settle(contains(id) ? place_[id] : ++size_, {key, id});
  }

  /// Does nothing if the id is not in.
  void remove(std::uint32_t id) {
    if (!contains(id)) return;
    const Entry last = entries_[size_--];
    if (last.id != id) settle(place_[id], last);
    place_[id] = kAbsent;
  }

  /// Takes top() out.
  Entry pop() {
    const Entry first = top();
    const Entry last = entries_[size_--];
    if (size_ > 0) {
      // The last entry nearly always belongs at the bottom, so sink the hole without comparing it.
      std::uint32_t hole = 1;
      while (2 * hole <= size_) {
        const std::uint32_t child = lesser_child(hole);
        put(hole, entries_[child]);
        hole = child;
      }
      sift_up(hole, last);
    }
    place_[first.id] = kAbsent;
    return first;
  }

  // For a search whose keys are all about to change: these two take constant time and no key, and
  // leave the heap out of order until reorder().
  void add_unordered(std::uint32_t id) {
    if (!contains(id)) put(++size_, {Key{}, id});
  }
  void remove_unordered(std::uint32_t id) {
    if (!contains(id)) return;
    put(place_[id], entries_[size_--]);
    place_[id] = kAbsent;
  }

  /// Gives every id the key `key_of(id)`, in linear time.
  template <class KeyOf>
  void reorder(KeyOf key_of) {
    for (std::uint32_t place = size_; place > 0; --place) {
      const std::uint32_t id = entries_[place].id;
      sift_down(place, {key_of(id), id});
    }
  }

 private:
  static constexpr std::uint32_t kAbsent = 0;

  void put(std::uint32_t place, const Entry& entry) {
    entries_[place] = entry;
    place_[entry.id] = place;
  }

  std::uint32_t lesser_child(std::uint32_t place) const {
    const std::uint32_t left = 2 * place;
    return left + static_cast<std::uint32_t>((left < size_) &
                                             (entries_[left + 1].key < entries_[left].key));
  }

  void settle(std::uint32_t hole, const Entry& entry) {
    if (hole > 1 && entry.key < entries_[hole / 2].key) {
      sift_up(hole, entry);
    } else {
      sift_down(hole, entry);
    }
  }

  void sift_down(std::uint32_t hole, const Entry& entry) {
    while (2 * hole <= size_) {
      const std::uint32_t child = lesser_child(hole);
      if (!(entries_[child].key < entry.key)) break;
      put(hole, entries_[child]);
      hole = child;
    }
    put(hole, entry);
  }

  void sift_up(std::uint32_t hole, const Entry& entry) {
    for (; hole > 1 && entry.key < entries_[hole / 2].key; hole /= 2) put(hole, entries_[hole / 2]);
    put(hole, entry);
  }

  std::vector<Entry> entries_;  // the root is at 1
  std::vector<std::uint32_t> place_;
  std::uint32_t size_ = 0;
};

}  // namespace chase
