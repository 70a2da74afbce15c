"use strict";

// A play button and a slider, which move a time from 0 to `last`. Calls show(time) as it changes.
class Transport {
  time = 0;
  request = 0; // of the next frame; 0 while paused

  constructor(button, slider, show) {
    Object.assign(this, { button, slider, show });
    button.onclick = () => (this.request ? this.pause() : this.play());
    slider.oninput = () => {
      this.pause();
      this.seek(slider.valueAsNumber);
    };
  }

  // Stops at the end. Playing it all will take `seconds`.
  load(last, seconds) {
    this.pause();
    this.time = this.last = this.slider.max = last;
    this.seconds = seconds;
  }

  seek(time = this.time) {
    this.time = time;
    this.slider.value = Math.floor(time);
    this.show(time);
  }

  play() {
    if (this.time === this.last) this.seek(0);
    const from = this.time;
    let started;
    const advance = (now) => {
      started ??= now;
      this.seek(Math.min(from + (this.last * (now - started)) / 1000 / this.seconds, this.last));
      if (this.time < this.last) this.request = requestAnimationFrame(advance);
      else this.pause();
    };
    this.request = requestAnimationFrame(advance);
    fill(this.button, { "aria-label": "Pause" });
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = 0;
    fill(this.button, { "aria-label": "Play" });
  }
}

// Padded with figure spaces, so that the slider beside it keeps its width.
const clockText = (now, last) =>
  `${whole(now).padStart(whole(last).length, "\u2007")} / ${whole(last)}`;
