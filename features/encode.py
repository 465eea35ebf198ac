"""Writing audio with PyAV, for playback, the practice set and codec augmentation."""

import io
from contextlib import nullcontext, suppress

import av
import numpy as np

_CONTAINERS = {"flac": "flac", "libmp3lame": "mp3", "libopus": "ogg", "aac": "adts", "pcm_f32le": "wav"}


def encode(
    samples: np.ndarray,
    rate: int,
    *,
    codec: str = "flac",
    bit_rate: int = 0,
    out_rate: int | None = None,
    tags: dict[str, str] | None = None,
) -> bytes:
    """A whole file holding float samples of shape (n,) or (2, n). Integer codecs clip at full scale."""
    channels = np.ascontiguousarray(np.atleast_2d(samples), dtype=np.float32)
    layout = "mono" if len(channels) == 1 else "stereo"
    frame = av.AudioFrame.from_ndarray(channels, format="fltp", layout=layout)
    frame.rate, frame.pts = rate, 0
    file = io.BytesIO()
    with av.open(file, "w", format=_CONTAINERS[codec]) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, rate=out_rate or rate, layout=layout)
        assert isinstance(stream, av.AudioStream)
        stream.codec_context.bit_rate = bit_rate
        container.mux(stream.encode(frame))
        # Now and then FFmpeg's MP3 encoder reports its last frames as out of memory. Only they are lost.
        with suppress(av.error.MemoryError) if codec == "libmp3lame" else nullcontext():
            container.mux(stream.encode(None))
    return file.getvalue()
