"""From an audio file to a few windows of mono samples, in memory that does not grow with it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import av
import numpy as np
import soxr
from av.container import InputContainer
from numpy.typing import NDArray

Samples = NDArray[np.float32]

WINDOW_SECONDS = 30
MAX_WINDOWS = 3
MIN_SECONDS = 5
SILENCE = 1e-4  # −80 dB of full scale: just above the dither of 16-bit audio
LOUDEST = 2.0**32  # some programs write floats on the scale of integers
# Stereo whose sum holds less than this share of its difference's power is out of phase.
CANCELLED = 0.1

# FFmpeg also reads playlists, which name other files and addresses. These hold sound themselves.
_CONTAINERS = "aac,aiff,ape,asf,au,caf,dsf,flac,matroska,mov,mp3,mpc,mpc8,ogg,tta,w64,wav,wv"
# PyAV 18, the last for Python 3.11, fails on tags that are not UTF-8. Later ones lack the option.
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}
)


class Unusable(Exception):
    """A file that cannot be analysed; the message is the reason."""


class Unreadable(Unusable):
    """One that may do better another time: with a newer decoder, or once its disk is back."""


def windows(path: str, rate: int) -> Iterator[Samples]:
    """Up to `MAX_WINDOWS` stretches of sound at `rate`, spread evenly over the track."""
    try:
        found = False
        with _open(path) as container:
            for start in _starts(container):
                for window in islice(_stretches(container, start, rate), 1):
                    if len(window) >= MIN_SECONDS * rate:
                        found = True
                        yield window
        if not found:
            yield _first_sound(path, rate)
    except av.FFmpegError as error:
        raise Unreadable(f"not readable as audio ({error.strerror})") from None


def _open(path: str) -> InputContainer:
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
    container: InputContainer = av.open(f"file:{path}", "r", container_options=options, **_ANY_TAGS)
    if not container.streams.audio:
        container.close()
        raise Unusable("holds no sound")
    return container


def _starts(container: InputContainer) -> list[float]:
    """Where the windows begin, in seconds. Gaps between them equal those at both ends."""
    seconds = (container.duration or 0) / av.time_base
    count = min(int(seconds // WINDOW_SECONDS), MAX_WINDOWS)
    if seconds < WINDOW_SECONDS + MIN_SECONDS:
        return [0.0]
    gap = (seconds - count * WINDOW_SECONDS) / (count + 1)
    return [gap + n * (gap + WINDOW_SECONDS) for n in range(count)]


def _first_sound(path: str, rate: int) -> Samples:
    """Read from the start: for tracks that are mostly silent, or shorter than they claim."""
    longest = -1
    with _open(path) as container:
        for window in _stretches(container, 0, rate):
            if len(window) >= MIN_SECONDS * rate:
                return window
            longest = max(longest, len(window))
    if longest < 0:
        raise Unusable("holds no sound")
    if not longest:
        raise Unusable("silent")
    seconds = longest * 100 // rate / 100
    raise Unusable(f"too short: {seconds:g} s of sound, and the minimum is {MIN_SECONDS} s")


def _stretches(container: InputContainer, start: float, rate: int) -> Iterator[Samples]:
    """One window after another from `start`, each without its leading and trailing silence."""
    pending, layout = av.AudioFifo(), None
    for frame in _frames(container, start):
        frame.pts = None
        this_layout = (frame.sample_rate, frame.layout.nb_channels, frame.format.name)
        if this_layout != layout:  # streams that were joined together change it midway
            if joined := pending.read():
                yield _mono(joined, rate)
            pending, layout = av.AudioFifo(), this_layout
        pending.write(frame)
        while full := pending.read(WINDOW_SECONDS * frame.sample_rate):
            yield _mono(full, rate)
    if rest := pending.read():
        yield _mono(rest, rate)


def _frames(container: InputContainer, start: float) -> Iterator[av.AudioFrame]:
    """The frames from `start` on. Damaged packets are passed over, as a player does."""
    stream = container.streams.audio[0]
    if stream.codec_context is None:
        raise Unreadable("no decoder for its codec; `pip install --upgrade av` may bring one")
    try:
        if start:
            container.seek(int(start * av.time_base))
        for packet in container.demux(stream):
            try:
                yield from packet.decode()
            except av.InvalidDataError:
                continue
    except (av.InvalidDataError, av.error.PermissionError, av.EOFError):
        return  # a truncated file ends here; FFmpeg says "not permitted" of a seek past the end


def _mono(frame: av.AudioFrame, rate: int) -> Samples:
    if frame.format.name != "fltp":
        (frame,) = av.AudioResampler("fltp").resample(frame)
    channels = frame.to_ndarray()
    if not np.abs(channels).max() <= LOUDEST:
        raise Unusable("damaged: some samples are out of range or not numbers")
    mix = channels.sum(0)
    if len(channels) == 2:
        difference = channels[0] - channels[1]
        if mix @ mix < CANCELLED * (difference @ difference):
            mix = difference
    audible = np.abs(mix) > SILENCE * len(channels)
    if not audible.any() or np.ptp(mix) <= SILENCE:  # a constant offset is no sound
        return np.empty(0, np.float32)
    sound = mix[audible.argmax() : len(mix) - audible[::-1].argmax()]
    resampled: Samples = soxr.resample(sound / len(channels), frame.sample_rate, rate)
    return resampled
