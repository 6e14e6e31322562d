// Browsers slow a hidden tab's timers to one a minute. They leave a worker's alone.
setInterval(() => postMessage(0), 500);
