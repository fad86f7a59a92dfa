// Node queues what a pipe cannot take at once, and `process.exit` drops the queue. Writing to a file,
// as most programs do here, it never queues.
process.stdout._handle?.setBlocking?.(true);
