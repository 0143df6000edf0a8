"""From an audio file to a few windows of mono samples, in memory that does not grow with it."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from analysis.audio.features.resampling import resampled_exactly

Samples = NDArray[np.float32]
Packet: TypeAlias = "av.Packet[Any]"

# All chosen.
WINDOW_SECONDS = 30
MAX_WINDOWS = 3
MIN_SECONDS = 5
MAX_WINDOW_BYTES = 128 << 20  # for packets that do not say how long they are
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
    """A failure that may pass: with a newer decoder, or once the disk is back."""


class Window(NamedTuple):
    samples: Samples  # mono
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


class Excerpts:
    """The packets of up to `MAX_WINDOWS` windows, spread evenly over a track, not yet decoded."""

    def __init__(self, container: InputContainer) -> None:
        self._codec = container.streams.audio[0].codec_context
        self._packets = [_window_at(container, start) for start in _starts(container)]

    def fingerprint(self) -> bytes:
        """Equal for files whose `windows` are equal, whatever their names, tags and pictures."""
        codec = self._codec
        layout = codec.name, codec.sample_rate, codec.channels, list(map(len, self._packets))
        digest = hashlib.sha256(repr(layout).encode())
        for packets in self._packets:
            digest.update(b"".join(packets))
        return digest.digest()

    def windows(self) -> Iterator[Window]:
        """Those that hold enough sound."""
        for packets in self._packets:
            self._codec.flush_buffers()
            for window in islice(_decoded(self._codec, packets), 1):
                if window.seconds >= MIN_SECONDS:
                    yield window


@contextmanager
def excerpts(path: str) -> Iterator[Excerpts]:
    with _opened(path) as container:
        yield Excerpts(container)


def windows(path: str, rate: int) -> list[Samples]:
    """The sound by which a file is described, at `rate`."""
    with excerpts(path) as found:
        decoded = list(found.windows()) or [first_sound(path)]
    return [resampled_exactly(*window, rate) for window in decoded]


def first_sound(path: str) -> Window:
    """Search from the start: for tracks that are mostly silent, or shorter than they claim."""
    longest = -1.0
    with _opened(path) as container:
        codec = container.streams.audio[0].codec_context
        for window in _decoded(codec, _packets(container, 0)):
            if window.seconds >= MIN_SECONDS:
                return window
            longest = max(longest, window.seconds)
    if longest < 0:
        raise Unusable("holds no sound")
    if not longest:
        raise Unusable("silent")
    seconds = int(longest * 100) / 100
    raise Unusable(f"too short: {seconds:g} s of sound, and the minimum is {MIN_SECONDS} s")


@contextmanager
def _opened(path: str) -> Iterator[InputContainer]:
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
    try:
        with av.open(f"file:{path}", "r", container_options=options, **_ANY_TAGS) as container:
            if not container.streams.audio:
                raise Unusable("holds no sound")
            if container.streams.audio[0].codec_context is None:
                raise Unreadable("no decoder for its codec; a newer `av` package may bring one")
            container.streams.audio[0].codec_context.thread_count = 1  # each core has a file
            yield container
    except av.FFmpegError as error:
        raise Unreadable(f"not readable as audio ({error.strerror})") from None


def _starts(container: InputContainer) -> list[float]:
    """Where the windows begin, in seconds. Gaps between them equal those at both ends."""
    # In whole seconds, since a tag at the end of an MP3 file adds to its estimated length.
    seconds = (container.duration or 0) // av.time_base
    if seconds < WINDOW_SECONDS + MIN_SECONDS:
        return [0.0]
    count = min(seconds // WINDOW_SECONDS, MAX_WINDOWS)
    gap = (seconds - count * WINDOW_SECONDS) / (count + 1)
    return [gap + n * (gap + WINDOW_SECONDS) for n in range(count)]


def _window_at(container: InputContainer, start: float) -> list[Packet]:
    """A second more than a window, for the decoder's delay."""
    ticks = int((WINDOW_SECONDS + 1) / (container.streams.audio[0].time_base or 1))
    packets, room = [], MAX_WINDOW_BYTES
    for packet in _packets(container, start):
        packets.append(packet)
        ticks -= packet.duration or 0
        room -= packet.size
        if ticks < 0 or room < 0:
            break
    return packets


def _packets(container: InputContainer, start: float) -> Iterator[Packet]:
    try:
        if start:
            container.seek(int(start * av.time_base))
        yield from container.demux(audio=0)
    except (av.InvalidDataError, av.error.PermissionError, av.EOFError):
        return  # a truncated file ends here; FFmpeg says "not permitted" of a seek past the end


def _decoded(codec: av.AudioCodecContext, packets: Iterable[Packet]) -> Iterator[Window]:
    """One window after another, each without its leading and trailing silence."""
    pending = av.AudioFifo()
    for packet in packets:
        try:
            frames = codec.decode(packet)
        except (av.InvalidDataError, av.EOFError):  # skip a damaged packet, as a player does
            continue
        for frame in frames:
            frame.pts = None
            try:
                pending.write(frame)
            except ValueError:  # streams that were joined together change their format midway
                if joined := pending.read():
                    yield _mono(joined)
                pending = av.AudioFifo()
                pending.write(frame)
            while pending.samples >= (size := WINDOW_SECONDS * frame.sample_rate):
                yield _mono(pending.read(size))
    if rest := pending.read():
        yield _mono(rest)


def _mono(frame: Any) -> Window:
    if frame.format.name != "fltp":
        (frame,) = av.AudioResampler("fltp").resample(frame)
    channels = [np.frombuffer(plane, np.float32, frame.samples) for plane in frame.planes]
    with np.errstate(all="ignore"):
        mix = sum(channels[1:], channels[0])
        low, high = mix.min(), mix.max()
        if not max(-low, high) <= LOUDEST:
            raise Unusable("damaged: some samples are out of range or not numbers")
    if len(channels) == 2 and channels[0] @ channels[1] < 0:
        difference = channels[0] - channels[1]
        if mix @ mix < CANCELLED * (difference @ difference):
            mix, low, high = difference, difference.min(), difference.max()
    floor = SILENCE * len(channels)
    if high - low <= 2 * floor:  # a constant offset is no sound either
        return Window(np.empty(0, np.float32), frame.sample_rate)
    sound = mix[_first_above(mix, floor) : len(mix) - _first_above(mix[::-1], floor)]
    if len(channels) > 1:
        sound /= len(channels)
    return Window(sound, frame.sample_rate)


def _first_above(samples: Samples, floor: float) -> int:
    """It is nearly always among the first few, so those are tried first."""
    if not (audible := np.abs(samples[:4096]) > floor).any():
        audible = np.abs(samples) > floor
    return int(audible.argmax())
