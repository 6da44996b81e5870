decant: 1
notes:
  - text: Two readings are not numbers. Press Run, then look under Rejected.
    at: [40, 8]
steps:
  - name: Readings
    read_csv: {file: readings.csv, fields: [sensor, celsius]}
    at: [48, 72]
  - name: To numbers
    select:
      change:
        - {name: celsius, type: number}
    on_error: Bad readings
    at: [168, 72]
  - name: Good readings
    write_text: good_readings.csv
    at: [304, 72]
  - name: Bad readings
    write_text: bad_readings.csv
    at: [304, 152]
