// What a job entry's script has beyond other scripts. The entry calls `setUp`, and afterwards reads
// the same facts again.

const { JavaObject, define, describeClass, javaString } = require('java_object');
const { rowsOf } = require('cells');
const { RowMeta, RowMetaAndData, Surroundings } = require('row_meta');
const { ArrayList, HashMap } = require('java_collections');
const { trackMatches } = require('globals');

const COUNTS = ['Read', 'Written', 'Input', 'Output', 'Updated', 'Deleted', 'Rejected'];

class Job extends Surroundings {
  getJobname() {
    return this.getName();
  }
  getFilename() {
    return javaString(host.documentFile);
  }
  getJobMeta() {
    return this;
  }
}
describeClass('org.pentaho.di.job.Job', Job);

class Entry extends Surroundings {
  getParentJob() {
    return new Job(host.documentName, 'p');
  }
}
describeClass('org.pentaho.di.job.entry.JobEntryBase', Entry);

/** Kettle's ResultFile, and the file within it. */
class ResultFile extends JavaObject {
  constructor(path) {
    super();
    this.$path = path;
  }
  $text() {
    return this.$path.startsWith('/') ? `file://${this.$path}` : this.$path;
  }
  getFile() {
    return this;
  }
  getName() {
    return this;
  }
  getURI() {
    return this.toString();
  }
  getPath() {
    return javaString(this.$path);
  }
  getBaseName() {
    return javaString(this.$path.split('/').pop());
  }
}
describeClass('org.pentaho.di.core.ResultFile', ResultFile);

class Result extends JavaObject {
  constructor(facts, rows) {
    super();
    Object.assign(this, { $facts: facts, $rows: new ArrayList(rows) });
  }
  getResult() {
    return this.$facts.success;
  }
  getNrErrors() {
    return this.$facts.errors;
  }
  getEntryNr() {
    return this.$facts.entryNumber;
  }
  getNrFilesRetrieved() {
    return this.$facts.filesRetrieved;
  }
  getExitStatus() {
    return this.$facts.exitStatus;
  }
  setExitStatus(status) {
    this.$facts.exitStatus = Number(status);
  }
  // The script's own outcome takes the place of both.
  setResult(success) {
    this.$facts.success = Boolean(success);
  }
  setNrErrors(count) {
    this.$facts.errors = Number(count);
  }
  getLogText() {
    return javaString(this.$facts.logText);
  }
  getRows() {
    return this.$rows;
  }
  setRows(rows) {
    this.$rows = rows ?? new ArrayList();
  }
  getResultFilesList() {
    return new ArrayList(this.$facts.files.map((path) => new ResultFile(path)));
  }
  getResultFiles() {
    const files = new HashMap();
    for (const file of this.getResultFilesList()) files.put(`${file}`, file);
    files.put =
      files.remove =
      files.clear =
        () => host.lacks('a script that changes the result files');
    return files;
  }
}
for (const count of COUNTS) {
  Result.prototype[`getNrLines${count}`] = function get() {
    return this.$facts[count];
  };
  Result.prototype[`setNrLines${count}`] = function set(rows) {
    this.$facts[count] = Math.max(rows, 0);
  };
}
describeClass('org.pentaho.di.core.Result', Result);

exports.setUp = (facts) => {
  const rows = facts.tables.flatMap((each, table) => {
    const meta = new RowMeta(each.fields);
    return rowsOf(each).map((data, row) => new RowMetaAndData(meta, data, { table, row }));
  });
  const result = new Result(facts, rows);
  facts.changedRows = () => {
    const now = result.getRows().toArray();
    const isSame = now.length === rows.length && now.every((row, index) => row === rows[index]);
    return isSame ? null : now.map((row) => row.$place);
  };
  trackMatches();
  define(globalThis, {
    ...Object.fromEntries(COUNTS.map((count) => [`lines_${count.toLowerCase()}`, facts[count]])),
    errors: facts.errors,
    exit_status: facts.exitStatus,
    files_retrieved: facts.filesRetrieved,
    nr: facts.entryNumber,
    is_windows: false,
    rows: [...rows],
    previous_result: result,
    parent_job: new Job(host.documentName, 'p'),
    _entry_: new Entry(host.name, 'p'),
  });
};
