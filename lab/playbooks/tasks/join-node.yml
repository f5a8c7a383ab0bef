- name: Register the Node, as its kubelet would
  ansible.builtin.raw: >-
    {{ kubectl }} get node/{{ inventory_hostname }} ||
    {{ kubectl }} create --validate=false -f "$LAB/nodes/{{ inventory_hostname }}.json"
