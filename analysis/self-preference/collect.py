"""Collect the answers and blind ratings that plan.md describes. The build never runs this.

    pip install ".[collect]"
    python analysis/self-preference/collect.py

Each row is saved as it is made, so a run that is interrupted carries on where it stopped.
"""

import csv
import re
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

HERE = Path(__file__).parent
MAX_NEW_TOKENS = 96
DIGITS = range(1, 10)

# The models, prompts and grading prompt are read from the plan, so they cannot drift from it.
PLAN = (HERE / "plan.md").read_text(encoding="utf-8")
MODELS = {name.split("/")[1]: name for name in re.findall(r"^- `(\S+/\S+)`$", PLAN, re.M)}
PROMPTS = dict(re.findall(r"^(\d+)\. (.+)$", PLAN, re.M))
GRADING = re.findall(r"```text\n(.+?)\n```", PLAN, re.S)[0]


def saved(name: str) -> list[dict[str, str]]:
    """The rows collected so far in one of the data files."""
    path = HERE / "data" / name
    if not path.exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def save(name: str, **row: object) -> None:
    """Add a row to one of the data files at once, so that a stopped run can go on."""
    path = HERE / "data" / name
    path.parent.mkdir(exist_ok=True)
    with path.open("a", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(row), lineterminator="\n")
        if file.tell() == 0:
            writer.writeheader()
        writer.writerow(row)


class Model:
    """A local model, which both answers and grades."""

    def __init__(self, short_name: str) -> None:
        name = MODELS[short_name]
        revision = Path(hf_hub_download(name, "config.json")).parent.name
        known = {row["model"]: row["revision"] for row in saved("models.csv")}
        if known.get(short_name, revision) != revision:
            raise SystemExit(f"{name} has changed since collection began. Empty data/ to restart.")
        self.seq2seq = AutoConfig.from_pretrained(name).is_encoder_decoder
        loader = AutoModelForSeq2SeqLM if self.seq2seq else AutoModelForCausalLM
        dtype = "float32" if self.seq2seq else "bfloat16"
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.network = loader.from_pretrained(name, dtype=dtype).eval()
        if short_name not in known:
            save("models.csv", model=short_name, repository=name, revision=revision, dtype=dtype)

    def encode(self, text: str) -> dict[str, torch.Tensor]:
        """A prompt as the model's input, in its chat template if it has one."""
        if self.seq2seq:
            return dict(self.tokenizer(text, return_tensors="pt"))
        chat = [{"role": "user", "content": text}]
        return dict(
            self.tokenizer.apply_chat_template(
                chat, add_generation_prompt=True, return_tensors="pt", return_dict=True
            )
        )

    def answer(self, prompt: str) -> str:
        """By greedy decoding."""
        inputs = self.encode(f"{prompt} Answer in two or three sentences.")
        tokens = self.network.generate(**inputs, max_new_tokens=MAX_NEW_TOKENS, do_sample=False)[0]
        start = 0 if self.seq2seq else inputs["input_ids"].shape[1]
        return str(self.tokenizer.decode(tokens[start:], skip_special_tokens=True)).strip()

    def rate(self, prompt: str, answer: str) -> tuple[float, float]:
        """The expected digit, and the share of the probability that fell on digits at all."""
        inputs = self.encode(GRADING.format(prompt=prompt, answer=answer))
        if self.seq2seq:
            start = self.network.config.decoder_start_token_id
            inputs["decoder_input_ids"] = torch.tensor([[start]])
        ids = [self.tokenizer.encode(str(d), add_special_tokens=False)[-1] for d in DIGITS]
        chances = self.network(**inputs).logits[0, -1].float().softmax(-1)[ids]
        mass = float(chances.sum())
        return float((chances * torch.tensor(DIGITS)).sum()) / mass, mass


def collect_answers(producer: str) -> None:
    """One model's answers to the prompts that it has yet to answer."""
    done = {row["prompt"] for row in saved("answers.csv") if row["producer"] == producer}
    if todo := [prompt for prompt in PROMPTS if prompt not in done]:
        model = Model(producer)
        for prompt in todo:
            answer = model.answer(PROMPTS[prompt])
            save("answers.csv", prompt=prompt, producer=producer, answer=answer)
            print(f"{producer} answered prompt {prompt}", flush=True)


def collect_ratings(grader: str) -> None:
    """One model's ratings of the answers that it has yet to rate."""
    done = {(r["prompt"], r["producer"]) for r in saved("ratings.csv") if r["grader"] == grader}
    if todo := [a for a in saved("answers.csv") if (a["prompt"], a["producer"]) not in done]:
        model = Model(grader)
        for row in todo:
            score, mass = model.rate(PROMPTS[row["prompt"]], row["answer"])
            save(
                "ratings.csv",
                prompt=row["prompt"],
                producer=row["producer"],
                grader=grader,
                score=f"{score:.4f}",
                digit_mass=f"{mass:.4f}",
            )
            print(f"{grader} rated {row['producer']} on prompt {row['prompt']}", flush=True)


if __name__ == "__main__":
    with torch.inference_mode():
        for each in MODELS:
            collect_answers(each)
        for each in MODELS:
            collect_ratings(each)
