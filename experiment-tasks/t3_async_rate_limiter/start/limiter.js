export class RateLimiter {}
