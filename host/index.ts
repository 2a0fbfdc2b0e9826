import * as v from 'valibot'; export function apply(ctx: unknown): void { v.parse(v.any(), ctx) }
