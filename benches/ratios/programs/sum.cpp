#include <bits/stdc++.h>
using namespace std;

int main() {
    vector<long> numbers(2);
    for (auto &number : numbers) cin >> number;
    sort(numbers.begin(), numbers.end());
    cout << numbers[0] + numbers[1] << '\n';
}
