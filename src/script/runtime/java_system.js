// Java's System, Math, exceptions and files.

const {
  JavaObject,
  bufferOf,
  exception,
  javaString,
  publishClass,
  publishStatics,
} = require('java_object');
const { baseName } = require('kettle_system');

const printer = {
  print: (value) => host.print(require('java_text').javaText(value)),
  println: (value = '') => host.print(`${require('java_text').javaText(value)}\n`),
};
publishStatics('java.lang.System', {
  out: printer,
  err: { println: (value = '') => host.log('Error', value) },
  currentTimeMillis: Date.now,
  lineSeparator: () => javaString('\n'),
  getProperty: (name, otherwise) => javaString(host.variable(name) ?? otherwise?.toString()),
  setProperty: (name, value) => host.setVariable(name, value, 's'),
  getenv: (name) => javaString(host.environmentVariable(name)),
});
publishStatics('java.lang.Thread', { sleep: (millis) => host.sleep(Number(millis)) });

const MATH =
  'E PI abs acos asin atan atan2 ceil cos exp floor log log10 max min pow random round sin sqrt tan';
publishStatics('java.lang.Math', {
  ...Object.fromEntries(MATH.split(' ').map((name) => [name, Math[name]])),
  toRadians: (degrees) => (degrees / 180) * Math.PI,
  toDegrees: (radians) => (radians * 180) / Math.PI,
});

publishStatics('java.util.UUID', {
  randomUUID() {
    const bytes = new Uint8Array(host.randomBytes(16));
    bytes[6] = 0x40 | (bytes[6] & 0x0f);
    bytes[8] = 0x80 | (bytes[8] & 0x3f);
    const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
    return javaString(hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'));
  },
});

for (const name of [
  'java.lang.Exception',
  'java.lang.RuntimeException',
  'java.lang.IllegalArgumentException',
  'org.pentaho.di.core.exception.KettleException',
]) {
  publishClass(
    name,
    class extends JavaObject {
      constructor(message = '') {
        super();
        this.$message = `${message}`;
      }
      $text() {
        return `${name}: ${this.$message}`;
      }
      getMessage() {
        return javaString(this.$message);
      }
    },
  );
}

function succeeds(action) {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

class File extends JavaObject {
  constructor(...parts) {
    super();
    this.$path = parts.join('/').replace(/(?<=[^/:])\/+$/, '');
  }
  $text() {
    return this.$path;
  }
  $info() {
    return host.fileInfo(this.$path);
  }
  $names() {
    return this.isDirectory() ? host.listFolder(this.$path) : null;
  }

  getPath() {
    return this.toString();
  }
  getName() {
    return javaString(baseName(this.$path));
  }
  getAbsolutePath() {
    return javaString(host.absolutePath(this.$path));
  }
  getParent() {
    return javaString(/^(.+)\/[^/]*$|^(\/)./.exec(this.$path)?.slice(1).join(''));
  }
  getParentFile() {
    return this.getParent() && new File(this.getParent());
  }
  exists() {
    return this.$info() !== null;
  }
  isFile() {
    return this.$info()?.isFolder === false;
  }
  isDirectory() {
    return this.$info()?.isFolder === true;
  }
  length() {
    return this.$info()?.size ?? 0;
  }
  lastModified() {
    return this.$info()?.modified ?? 0;
  }
  list() {
    return this.$names()?.map(javaString) ?? null;
  }
  listFiles() {
    return this.$names()?.map((name) => new File(this, name)) ?? null;
  }
  delete() {
    return this.exists() && succeeds(() => host.remove(this.$path));
  }
  mkdirs() {
    return !this.exists() && succeeds(() => host.makeFolder(this.$path));
  }
  mkdir() {
    return (this.getParentFile()?.exists() ?? true) && this.mkdirs();
  }
  renameTo(target) {
    return this.exists() && succeeds(() => host.moveFile(this.$path, target));
  }
  createNewFile() {
    if (this.exists()) return false;
    host.touch(this.$path);
    return true;
  }
}
publishClass('java.io.File', File, { separator: javaString('/') });

class FileInputStream extends JavaObject {
  constructor(file) {
    super();
    this.$rest = new Int8Array(host.readFile(file));
  }
  available() {
    return this.$rest.length;
  }
  read(into, start = 0, length = into?.length ?? 1) {
    if (this.$rest.length === 0 && length > 0) return -1;
    const part = this.$rest.subarray(0, length);
    this.$rest = this.$rest.subarray(part.length);
    into?.set(part, start);
    return into ? part.length : part[0] & 255;
  }
  close() {
    this.$rest = new Int8Array(0);
  }
}
publishClass('java.io.FileInputStream', FileInputStream);

/** Writes at once, so there is nothing to flush. */
class FileOutput extends JavaObject {
  constructor(file, append = false) {
    super();
    this.$path = `${file}`;
    host.writeFile(this.$path, bufferOf([]), append);
  }
  write(value, start = 0, length = Infinity) {
    if (this.$path === null) throw exception('IOException', 'Stream closed');
    const part = (whole) => whole.slice(start, start + length);
    const isText = typeof value === 'string' || value instanceof String;
    const bytes = isText
      ? host.encode(part(`${value}`), host.charset)
      : bufferOf(value.slice ? part(value) : [value]);
    host.writeFile(this.$path, bytes, true);
  }
  newLine() {
    this.write('\n');
  }
  flush() {}
  close() {
    this.$path = null;
  }
}
publishClass('java.io.FileWriter', FileOutput);
publishClass('java.io.FileOutputStream', FileOutput);

for (const name of ['BufferedInputStream', 'BufferedOutputStream', 'BufferedWriter']) {
  publishClass(
    `java.io.${name}`,
    class extends JavaObject {
      constructor(stream) {
        super();
        return stream;
      }
    },
  );
}

const readBytes = (file) => new Int8Array(host.readFile(file));
function writeWhole(file, bytes) {
  if (file.getParent() !== null) host.makeFolder(file.getParent());
  host.writeFile(file, bytes, false);
}
publishStatics('org.apache.commons.io.FileUtils', {
  readFileToByteArray: readBytes,
  readFileToString: (file, charset = host.charset) =>
    javaString(host.decode(host.readFile(file), charset)),
  writeByteArrayToFile: (file, bytes, append) =>
    append ? host.lacks('appending by FileUtils') : writeWhole(file, bufferOf(bytes)),
});

publishStatics('org.pentaho.di.core.Const', {
  CR: javaString('\n'),
  createByteArray: (size) => new Int8Array(Number(size)),
  NVL: (text, otherwise) =>
    javaString(text === null || `${text}` === '' ? otherwise?.toString() : `${text}`),
});

exports.printer = printer;
