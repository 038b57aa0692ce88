import pytest
import torch

from perenos_core.encoder.floating import FloatLayers
from perenos_core.encoder.model import Encoder, choose_device
from perenos_core.encoder.padded import Padded
from perenos_core.errors import ResourceError

pytestmark = pytest.mark.usefixtures("own_home")
CPU, LAYERS = torch.device("cpu"), [0, 2]
SENTENCES = [
    ["a"],
    [],
    ["the", "кошка", "sleeps", "."],
    ["long", "words"] * 20,
    ["so", "is", "it", "?"],
    ["да"],
]


def fed_as_a_gpu(folder, room=None):
    """An encoder that pads. Its layers run out of memory past `room` pieces, and list their batches."""
    encoder, sizes = Encoder(str(folder), device="cpu-fp32"), []
    layers = FloatLayers(encoder.checkpoint, 2, CPU)

    def stack(embeddings, wanted, mask):
        sizes.append(mask.numel())
        if room and mask.numel() > room:
            raise torch.OutOfMemoryError
        return layers(embeddings, wanted, mask)

    encoder._padded, encoder._stacks[2] = Padded(encoder.checkpoint, CPU), stack
    return encoder, sizes


def assert_as_unpadded(found, folder):
    wanted = Encoder(str(folder), device="cpu-fp32").encode(SENTENCES, LAYERS)
    torch.testing.assert_close(found, wanted, atol=1e-4, rtol=0)


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_padding_changes_no_vector(tiny_encoders, kind):
    encoder, sizes = fed_as_a_gpu(tiny_encoders[kind])
    assert_as_unpadded(encoder.encode(SENTENCES, LAYERS), tiny_encoders[kind])
    assert len(sizes) == 1
    assert encoder.encode([], LAYERS) == []
    inputs = [window.pieces for window in encoder.windows(SENTENCES)]
    plain = Encoder(str(tiny_encoders[kind]), device="cpu-fp32")
    torch.testing.assert_close(
        *(dict(each.run(inputs, LAYERS)) for each in (encoder, plain)), atol=1e-4, rtol=0
    )


def test_a_batch_that_does_not_fit_is_split_and_the_size_remembered(tiny_encoders):
    encoder, sizes = fed_as_a_gpu(tiny_encoders["bert"], room=140)
    assert_as_unpadded(encoder.encode(SENTENCES, LAYERS), tiny_encoders["bert"])
    assert max(sizes) > 140
    sizes.clear()
    encoder.encode(SENTENCES, LAYERS)
    assert max(sizes) <= 140


def test_a_gpu_with_no_room_for_one_window_is_a_plain_fault(tiny_encoders):
    with pytest.raises(ResourceError, match="use --device cpu"):
        fed_as_a_gpu(tiny_encoders["bert"], room=10)[0].encode(SENTENCES, LAYERS)


def test_each_launched_process_takes_its_own_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    monkeypatch.setenv("LOCAL_RANK", "3")
    assert choose_device("auto") == torch.device("cuda", 3)
    assert choose_device("cpu") == choose_device("cpu-fp32") == CPU
