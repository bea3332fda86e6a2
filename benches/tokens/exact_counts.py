"""Packs trees with `--tokenizer`, and counts each chunk again with Python's `tokenizers`.

It fails if a count differs from the manifest's, or is over the limit.
"""

import sys

import packs
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

# Two of byte-pair encoding, and two of Unigram.
MODELS = [
    "openai-community/gpt2",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "google-t5/t5-small",
    "FacebookAI/xlm-roberta-base",
]


def main() -> None:
    options = packs.parser(__doc__)
    options.add_argument("--model", action="append", help="a model on Hugging Face's hub; may be repeated")
    options.add_argument("--max-tokens", type=int, default=2000)
    options.add_argument("--format", default="markdown")
    args = options.parse_args()

    has_failed = False
    for model in args.model or MODELS:
        file = hf_hub_download(model, "tokenizer.json")
        tokenizer = Tokenizer.from_file(file)
        tokenizer.no_truncation()
        tokenizer.no_padding()
        for tree in args.trees:
            flags = ["--tokenizer", file, "--max-tokens", str(args.max_tokens), "--format", args.format]
            chunks = packs.chunks_of(args.codebale, tree, *flags)
            equal = largest = 0
            for chunk in chunks:
                tokens = len(tokenizer.encode(chunk.text, add_special_tokens=False).ids)
                largest = max(largest, tokens)
                if tokens == chunk.tokens:
                    equal += 1
                else:
                    print(f"  {chunk.name}: {chunk.tokens} in the manifest, and {tokens} in Python")
            print(f"{model} on {tree.name}: {equal} of {len(chunks)} counts are equal, and the largest is {largest}")
            has_failed |= equal < len(chunks) or largest > args.max_tokens
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
