/* What reports and traces say of the data. */
#ifndef DATA_WATCH_H
#define DATA_WATCH_H

/* Adds the data to the model's watches, and lists the data that is not tracked. */
void data_describe(void);

#endif
