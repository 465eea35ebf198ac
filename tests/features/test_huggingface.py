import json
import os

import numpy as np
import pytest
import torch

from support.sound import tone
from tarab.errors import TarabError
from tarab.features.audio import RATE, Audio
from tarab.features.extractors import find_extractor

transformers = pytest.importorskip("transformers")

LOW, HIGH = (Audio(tone(12, hertz, rate=RATE), RATE) for hertz in (220, 3000))


def whisper():
    sizes = {
        "encoder_ffn_dim": 16,
        "decoder_ffn_dim": 16,
        "encoder_attention_heads": 2,
        "decoder_attention_heads": 2,
    }
    config = transformers.WhisperConfig(d_model=16, encoder_layers=2, decoder_layers=1, **sizes)
    return transformers.WhisperModel(config), transformers.WhisperFeatureExtractor()


def wav2vec():
    sizes = {"conv_dim": [8] * 7, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.Wav2Vec2Config(hidden_size=16, num_hidden_layers=2, **sizes)
    return transformers.Wav2Vec2Model(config), transformers.Wav2Vec2FeatureExtractor()


def clap():
    audio = {
        "patch_embeds_hidden_size": 2,
        "hidden_size": 16,
        "depths": [1] * 4,
        "num_attention_heads": [1] * 4,
    }
    text = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.ClapConfig(audio_config=audio, text_config=text)
    return transformers.ClapModel(config), transformers.ClapFeatureExtractor(truncation="rand_trunc")


def saved(make, folder):
    torch.manual_seed(0)
    for part in make():
        part.save_pretrained(folder)
    return folder


@pytest.mark.parametrize("make", [whisper, wav2vec, clap])
def test_a_model_in_a_folder_gives_repeatable_windows_of_the_chosen_layer(tmp_path, make):
    name = f"hf:{saved(make, tmp_path / 'model')}"
    low, high, again = find_extractor(name).windows([LOW, HIGH, LOW])
    assert low.shape == (2, 16)
    assert np.array_equal(low, again)
    assert not np.array_equal(low, high)
    assert not np.array_equal(low, find_extractor(f"{name}@0").windows([LOW])[0])
    with pytest.raises(TarabError, match="no layer 9"):
        find_extractor(f"{name}@9").windows([LOW])


def test_a_models_own_code_runs_only_when_asked(tmp_path):
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(TarabError, match=r"code of its own.*\+code"):
        find_extractor(f"hf:{tmp_path}")
    assert not (tmp_path / "ran").exists()


def test_whisper_tiny_hears_two_tones_as_different():
    if not (folder := os.environ.get("TARAB_TEST_WHISPER")):
        pytest.skip("TARAB_TEST_WHISPER does not name a folder with openai/whisper-tiny")
    low, high = find_extractor(f"hf:{folder}@2").windows([LOW, HIGH])
    assert low.shape == (2, 384)
    assert np.linalg.norm(low[0] - low[1]) < np.linalg.norm(low[0] - high[0])
