export function main(): void {}
export function content(): void {}
