export function mount(section, service) {
  return { show(parameters) {} };
}
