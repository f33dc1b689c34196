export { clockTime, percent, roughDuration } from '../../case/wording';
