void transmit(void *data);
static void library_queue(void *data) { transmit(data); }
static void library_send(void *data) { library_queue(data); }
