// Java's lists, maps and sets.

const {
  JavaObject,
  compareTexts,
  describeClass,
  exception,
  javaString,
  publishClass,
  publishStatics,
} = require('java_object');
const { javaBoolean, javaDouble } = require('java_numbers');

/** A value as it comes back from Java. Equal strings and numbers are then one object. */
function stored(value) {
  if (typeof value === 'string' || value instanceof String) return javaString(`${value}`);
  if (typeof value === 'number' || value instanceof Number) return javaDouble(Number(value));
  return typeof value === 'boolean' || value instanceof Boolean
    ? javaBoolean(value.valueOf())
    : value;
}

/** Rhino unwraps what it passes to Java, so dates are keys by their time. */
const keyOf = (value) => (value?.getTime ? value.getTime() : stored(value));

const inNaturalOrder = (left, right) =>
  left instanceof String ? compareTexts(`${left}`, `${right}`) : left.compareTo(right);

class Iterator extends JavaObject {
  constructor(items) {
    super();
    this.$rest = [...items].reverse();
  }
  hasNext() {
    return this.$rest.length > 0;
  }
  next() {
    if (!this.hasNext()) throw exception('NoSuchElementException', 'there is no next item');
    return this.$rest.pop();
  }
}
describeClass('java.util.Iterator', Iterator);

class Collection extends JavaObject {
  $text() {
    return `[${this.toArray().map(String).join(', ')}]`;
  }
  [Symbol.iterator]() {
    return this.toArray()[Symbol.iterator]();
  }
  iterator() {
    return new Iterator(this);
  }
  isEmpty() {
    return this.size() === 0;
  }
  addAll(items) {
    return [...items].map((item) => this.add(item)).includes(true);
  }
}
describeClass('java.util.Collection', Collection);

class ArrayList extends Collection {
  constructor(items) {
    super();
    this.$items = typeof items === 'object' ? [...items].map(stored) : [];
  }
  $index(index, size = this.size()) {
    if (index >= 0 && index < size) return Math.trunc(index);
    throw exception('IndexOutOfBoundsException', `Index: ${index}, Size: ${this.size()}`);
  }
  size() {
    return this.$items.length;
  }
  toArray() {
    return [...this.$items];
  }
  clear() {
    this.$items = [];
  }
  get(index) {
    return this.$items[this.$index(index)];
  }
  set(index, item) {
    return this.$items.splice(this.$index(index), 1, stored(item))[0];
  }
  contains(item) {
    return this.indexOf(item) >= 0;
  }
  indexOf(item) {
    const key = keyOf(item);
    return this.$items.findIndex((each) => keyOf(each) === key);
  }
  add(...given) {
    const at = given.length > 1 ? this.$index(given[0], this.size() + 1) : this.size();
    this.$items.splice(at, 0, stored(given.at(-1)));
    return true;
  }
  remove(which) {
    if (typeof which === 'number') return this.$items.splice(this.$index(which), 1)[0];
    return this.contains(which) && this.$items.splice(this.indexOf(which), 1).length > 0;
  }
}
for (const name of ['List', 'LinkedList', 'Vector', 'ArrayList'])
  publishClass(`java.util.${name}`, ArrayList);

class Entry extends JavaObject {
  constructor(key, value) {
    super();
    Object.assign(this, { $key: key, $value: value });
  }
  $text() {
    return `${this.$key}=${this.$value}`;
  }
  getKey() {
    return this.$key;
  }
  getValue() {
    return this.$value;
  }
}
describeClass('java.util.Map.Entry', Entry);

/** A map's keys, values or entries as they were when asked for. Removing one changes the map. */
class MapView extends ArrayList {
  constructor(map, partOf) {
    const entries = map.$inOrder();
    super(entries.map(partOf));
    Object.assign(this, { $map: map, $entries: entries });
  }
  add() {
    throw exception('UnsupportedOperationException', 'only put adds to a map');
  }
  clear() {
    super.clear();
    this.$map.clear();
  }
  remove(item) {
    const at = this.indexOf(item);
    if (at < 0) return false;
    this.$map.remove(this.$entries.splice(at, 1)[0].$key);
    this.$items.splice(at, 1);
    return true;
  }
}

function refuseComparator(given) {
  if (typeof given === 'function' || typeof given?.compare === 'function')
    host.lacks('a Java Comparator');
}

class LinkedHashMap extends JavaObject {
  $entries = new Map();

  /** Takes a capacity, or what to copy: a map, or an object, which Rhino passes as one. */
  constructor(from) {
    super();
    refuseComparator(from);
    if (from instanceof LinkedHashMap) {
      for (const entry of from.$inOrder()) this.put(entry.$key, entry.$value);
    } else if (from?.constructor === Object) {
      for (const [key, value] of Object.entries(from)) this.put(key, value);
    }
  }
  $inOrder() {
    return [...this.$entries.values()];
  }
  $text() {
    return `{${this.$inOrder().join(', ')}}`;
  }
  size() {
    return this.$entries.size;
  }
  isEmpty() {
    return this.size() === 0;
  }
  clear() {
    this.$entries.clear();
  }
  containsKey(key) {
    return this.$entries.has(keyOf(key));
  }
  containsValue(value) {
    return this.values().contains(value);
  }
  get(key) {
    return this.getOrDefault(key, null);
  }
  getOrDefault(key, otherwise) {
    return this.containsKey(key) ? this.$entries.get(keyOf(key)).$value : stored(otherwise);
  }
  keySet() {
    return new MapView(this, (entry) => entry.$key);
  }
  values() {
    return new MapView(this, (entry) => entry.$value);
  }
  entrySet() {
    return new MapView(this, (entry) => entry);
  }
  put(key, value) {
    const old = this.get(key);
    this.$entries.set(keyOf(key), new Entry(stored(key), stored(value)));
    return old;
  }
  remove(key) {
    const old = this.get(key);
    this.$entries.delete(keyOf(key));
    return old;
  }
}
publishClass('java.util.LinkedHashMap', LinkedHashMap);

function hashOf(key) {
  if (key instanceof String) return key.hashCode();
  if (key?.constructor.$name !== 'java.lang.Double') return key?.intValue?.() ?? 0;
  const [low, high] = new Int32Array(Float64Array.of(key.$value).buffer);
  return low ^ high;
}

/** Lists its keys by their buckets, as Java's does. */
class HashMap extends LinkedHashMap {
  /** A copy starts with just enough buckets. */
  $leastBuckets = this.isEmpty() ? 16 : Math.trunc(this.size() / 0.75 + 1);

  $inOrder() {
    let buckets = 1;
    while (buckets < this.$leastBuckets || this.size() > buckets * 0.75) buckets *= 2;
    const bucketOf = (hash) => (hash ^ (hash >>> 16)) & (buckets - 1);
    const placed = super.$inOrder().map((entry) => [bucketOf(hashOf(entry.$key)), entry]);
    return placed.sort((left, right) => left[0] - right[0]).map(([, entry]) => entry);
  }
}
publishClass('java.util.HashMap', HashMap);

class TreeMap extends LinkedHashMap {
  $inOrder() {
    return super.$inOrder().sort((left, right) => inNaturalOrder(left.$key, right.$key));
  }
}
publishClass('java.util.TreeMap', TreeMap);

for (const [name, Keys] of Object.entries({
  HashSet: HashMap,
  LinkedHashSet: LinkedHashMap,
  TreeSet: TreeMap,
})) {
  publishClass(
    `java.util.${name}`,
    class extends Collection {
      constructor(items) {
        super();
        refuseComparator(items);
        this.$keys = new Keys();
        if (typeof items === 'object') this.addAll(items);
      }
      size() {
        return this.$keys.size();
      }
      toArray() {
        return this.$keys.keySet().toArray();
      }
      clear() {
        this.$keys.clear();
      }
      contains(item) {
        return this.$keys.containsKey(item);
      }
      add(item) {
        return this.$keys.put(item, true) === null;
      }
      remove(item) {
        return this.$keys.remove(item) !== null;
      }
    },
  );
}

publishStatics('java.util.Arrays', {
  asList: (...items) =>
    new ArrayList(items.length === 1 && Array.isArray(items[0]) ? items[0] : items),
  toString: (items) =>
    javaString(items instanceof Int8Array ? `[${items.join(', ')}]` : `${new ArrayList(items)}`),
});
publishStatics('java.util.Collections', {
  sort: (list, order) =>
    order ? host.lacks('a Java Comparator') : void list.$items.sort(inNaturalOrder),
  reverse: (list) => void list.$items.reverse(),
});

Object.assign(exports, { ArrayList, HashMap });
