#!/usr/bin/env python3
"""Write the token ids that every converted SmolLM2 must reproduce, from the reference tokenizer.

pip install 'tokenizers==0.22.*'
scripts/tokenizer-cases.py tokenizer.json > crates/sayso-local/data/smollm2-tokens.jsonl
"""

import json
import sys

from tokenizers import Tokenizer

TEXTS = [
    "<|im_start|>user\nlist the files<|im_end|>\n<|im_start|>assistant\n",
    "find . -name '*.log' -mtime +7 -exec gzip {} \\;",
    "awk -F'\\t' '$3 > 1000 {s+=$4} END {print s/NR}' \"my file.tsv\"",
    'for f in *.JPG; do\n\tmv -- "$f" "${f%.JPG}.jpg"\ndone\n',
    "I'm sure it's there, they've said we'd find 1234567 of 3.14%",
    "2027-01-04T03:16:15Z ERROR 10.0.0.12:8080 -> /var/log/app.log",
    "  two leading spaces,   three inside and one after ",
    "blank\n\n\nlines\r\nand Windows line ends\r\n",
    "Größe der Dateien über 5 MB, ¿cuántos años? où ça",
    "统计 报告.txt 的行数",
    "показать файлы, ファイルを表示, 파일 보기, عرض الملفات",
    "done ✅ 🚀 — “quoted” …",
    "Get-ChildItem C:\\Users -Recurse | Where-Object { $_.Length -gt 1MB }",
]


def main() -> None:
    tokenizer = Tokenizer.from_file(sys.argv[1])
    for text in TEXTS:
        print(json.dumps({"text": text, "ids": tokenizer.encode(text).ids}, ensure_ascii=False))


if __name__ == "__main__":
    main()
