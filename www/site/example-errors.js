// The build adds this to each example, whose own source stays free of error handling.
import { notice } from './notice.js';

addEventListener('error', ({ error, message }) => document.body.append(notice(error ?? { message })), {
  once: true,
});
