struct voice { float *samples; int length; };

static inline int scaled(int level) { return level * 2; }

static inline void touch(struct voice *voice) {
#ifdef RESET
  voice->length = 0;
#endif
}
