/** The recording's time as it follows the wall clock. Nothing that runs late can slow it. */
export class Clock {
  private anchorTime = 0;
  private anchorWall = 0;
  private currentRate = 1;
  private isRunning = false;

  get rate(): number {
    return this.currentRate;
  }

  get running(): boolean {
    return this.isRunning;
  }

  /** Seconds into the recording. */
  time(): number {
    return this.anchorTime + (this.isRunning ? ((performance.now() - this.anchorWall) / 1000) * this.currentRate : 0);
  }

  set({
    time = this.time(),
    rate = this.currentRate,
    running = this.isRunning,
  }: {
    time?: number;
    rate?: number;
    running?: boolean;
  }): void {
    this.anchorTime = time;
    this.anchorWall = performance.now();
    this.currentRate = rate;
    this.isRunning = running;
  }
}
