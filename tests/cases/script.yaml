- case: fields are plain values, and let starts afresh in each row
  steps:
    - rows:
        fields: [{name: item}, {name: price, type: number}, {name: count, type: integer}]
        data: [[pen, 1.5, 4], ["", 2, null], [null, 0.25, 2]]
    - script:
        code: |
          const total = price * (count ?? 0);
          let note;
          if (item === "pen") note = `${count} ${item}s`;
        fields: [{name: total, type: number}, note]
      name: out
  expect:
    out: [[pen, 1.5, 4, 6.0, 4 pens], ["", 2.0, null, 0.0, null], [null, 0.25, 2, 0.5, null]]
