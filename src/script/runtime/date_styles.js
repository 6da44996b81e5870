// Java 8's date masks and time masks, from FULL to SHORT.

exports.STYLES = {
  en: [
    ['EEEE, MMMM d, yyyy', 'MMMM d, yyyy', 'MMM d, yyyy', 'M/d/yy'],
    ['h:mm:ss a z', 'h:mm:ss a z', 'h:mm:ss a', 'h:mm a'],
  ],
  en_GB: [
    ['EEEE, d MMMM yyyy', 'dd MMMM yyyy', 'dd-MMM-yyyy', 'dd/MM/yy'],
    ["HH:mm:ss 'o''clock' z", 'HH:mm:ss z', 'HH:mm:ss', 'HH:mm'],
  ],
  en_CA: [
    ['EEEE, MMMM d, yyyy', 'MMMM d, yyyy', 'd-MMM-yyyy', 'dd/MM/yy'],
    ["h:mm:ss 'o''clock' a z", 'h:mm:ss z a', 'h:mm:ss a', 'h:mm a'],
  ],
  en_AU: [
    ['EEEE, d MMMM yyyy', 'd MMMM yyyy', 'dd/MM/yyyy', 'd/MM/yy'],
    ['h:mm:ss a z', 'h:mm:ss a', 'h:mm:ss a', 'h:mm a'],
  ],
  en_IN: [
    ['EEEE, d MMMM, yyyy', 'd MMMM, yyyy', 'd MMM, yyyy', 'd/M/yy'],
    ['h:mm:ss a z', 'h:mm:ss a z', 'h:mm:ss a', 'h:mm a'],
  ],
  de: [
    ['EEEE, d. MMMM yyyy', 'd. MMMM yyyy', 'dd.MM.yyyy', 'dd.MM.yy'],
    ["HH:mm' Uhr 'z", 'HH:mm:ss z', 'HH:mm:ss', 'HH:mm'],
  ],
  de_CH: [
    ['EEEE, d. MMMM yyyy', 'd. MMMM yyyy', 'dd.MM.yyyy', 'dd.MM.yy'],
    ["HH:mm' Uhr 'z", 'HH:mm:ss z', 'HH:mm:ss', 'HH:mm'],
  ],
  fr: [
    ['EEEE d MMMM yyyy', 'd MMMM yyyy', 'd MMM yyyy', 'dd/MM/yy'],
    ["HH' h 'mm z", 'HH:mm:ss z', 'HH:mm:ss', 'HH:mm'],
  ],
  fr_CA: [
    ['EEEE d MMMM yyyy', 'd MMMM yyyy', 'yyyy-MM-dd', 'yy-MM-dd'],
    ["H' h 'mm z", 'HH:mm:ss z', 'HH:mm:ss', 'HH:mm'],
  ],
  it: [
    ['EEEE d MMMM yyyy', 'd MMMM yyyy', 'd-MMM-yyyy', 'dd/MM/yy'],
    ['H.mm.ss z', 'H.mm.ss z', 'H.mm.ss', 'H.mm'],
  ],
  es: [
    ["EEEE d' de 'MMMM' de 'yyyy", "d' de 'MMMM' de 'yyyy", 'dd-MMM-yyyy', 'd/MM/yy'],
    ["HH'H'mm'' z", 'H:mm:ss z', 'H:mm:ss', 'H:mm'],
  ],
  es_MX: [
    ["EEEE d' de 'MMMM' de 'yyyy", "d' de 'MMMM' de 'yyyy", 'd/MM/yyyy', 'd/MM/yy'],
    ['hh:mm:ss a z', 'hh:mm:ss a z', 'hh:mm:ss a', 'hh:mm a'],
  ],
  pt: [
    ["EEEE, d' de 'MMMM' de 'yyyy", "d' de 'MMMM' de 'yyyy", 'd/MMM/yyyy', 'dd-MM-yyyy'],
    ["HH'H'mm'm' z", 'H:mm:ss z', 'H:mm:ss', 'H:mm'],
  ],
  pt_BR: [
    ["EEEE, d' de 'MMMM' de 'yyyy", "d' de 'MMMM' de 'yyyy", 'dd/MM/yyyy', 'dd/MM/yy'],
    ["HH'h'mm'min'ss's' z", "H'h'm'min's's' z", 'HH:mm:ss', 'HH:mm'],
  ],
  nl: [
    ['EEEE d MMMM yyyy', 'd MMMM yyyy', 'd-MMM-yyyy', 'd-M-yy'],
    ["H:mm:ss' uur' z", 'H:mm:ss z', 'H:mm:ss', 'H:mm'],
  ],
  nl_BE: [
    ['EEEE d MMMM yyyy', 'd MMMM yyyy', 'd-MMM-yyyy', 'd/MM/yy'],
    ["H.mm' u. 'z", 'H:mm:ss z', 'H:mm:ss', 'H:mm'],
  ],
  pl: [
    ['EEEE, d MMMM yyyy', 'd MMMM yyyy', 'yyyy-MM-dd', 'yy-MM-dd'],
    ['HH:mm:ss z', 'HH:mm:ss z', 'HH:mm:ss', 'HH:mm'],
  ],
  ru: [
    ["d MMMM yyyy 'г.'", "d MMMM yyyy 'г.'", 'dd.MM.yyyy', 'dd.MM.yy'],
    ['H:mm:ss z', 'H:mm:ss z', 'H:mm:ss', 'H:mm'],
  ],
  sv: [
    ["'den 'd MMMM yyyy", "'den 'd MMMM yyyy", 'yyyy-MMM-dd', 'yyyy-MM-dd'],
    ["'kl 'H:mm z", 'HH:mm:ss z', 'HH:mm:ss', 'HH:mm'],
  ],
  fi: [
    ['d. MMMM yyyy', 'd. MMMM yyyy', 'd.M.yyyy', 'd.M.yyyy'],
    ['H.mm.ss z', "'klo 'H.mm.ss", 'H:mm:ss', 'H:mm'],
  ],
  ja: [
    ["yyyy'年'M'月'd'日'", 'yyyy/MM/dd', 'yyyy/MM/dd', 'yy/MM/dd'],
    ["H'時'mm'分'ss'秒' z", 'H:mm:ss z', 'H:mm:ss', 'H:mm'],
  ],
  zh: [
    ["yyyy'年'M'月'd'日' EEEE", "yyyy'年'M'月'd'日'", 'yyyy-M-d', 'yy-M-d'],
    ["ahh'时'mm'分'ss'秒' z", "ahh'时'mm'分'ss'秒'", 'H:mm:ss', 'ah:mm'],
  ],
};
